import { randomBytes } from 'node:crypto';
import { generate } from 'selfsigned';

const HOURS = {
  'root-ca': 87_600,
  'admin-kubeconfig': 87_600,
  'kube-apiserver-lb-signer': 87_600,
  'kubelet-signer': 24,
  'aggregator-signer': 24,
};

/** Made once in a folder and never renewed there. */
export interface Secrets {
  readonly password: string;
  readonly tls: Record<keyof typeof HOURS, { cert: string; key: string }>;
}

export async function newSecrets(now: number): Promise<Secrets> {
  const pairs = Object.entries(HOURS).map(async ([name, hours]) => {
    const { cert, private: key } = await generate([{ name: 'commonName', value: name }], {
      keyType: 'ec',
      algorithm: 'sha256',
      extensions: [{ name: 'basicConstraints', cA: name !== 'admin-kubeconfig' }],
      notBeforeDate: new Date(now),
      notAfterDate: new Date(now + hours * 3600_000),
    });
    return [name, { cert, key }];
  });
  const password = randomBytes(10).toString('hex').match(/.{5}/g)!.join('-');
  return { password, tls: Object.fromEntries(await Promise.all(pairs)) };
}
