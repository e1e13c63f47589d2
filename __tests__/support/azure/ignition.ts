import { X509Certificate } from 'node:crypto';

interface Source {
  readonly source: string;
}

export interface Ignition {
  readonly ignition: {
    readonly version: string;
    readonly config?: { readonly replace?: Source; readonly merge?: Source[] };
    readonly security?: { readonly tls?: { readonly certificateAuthorities?: Source[] } };
    readonly proxy?: { httpProxy?: string; httpsProxy?: string; noProxy?: string[] };
  };
  readonly storage?: { readonly files: { path: string; contents: Source }[] };
}

export const dataUrl = (text: string) =>
  `data:text/plain;charset=utf-8;base64,${Buffer.from(text).toString('base64')}`;

export const fromDataUrl = (url: string) =>
  Buffer.from(url.slice(url.indexOf(',') + 1), 'base64').toString();

/** The files that an Ignition config writes, by path. */
export function filesIn({ storage }: Ignition): Record<string, string> {
  return Object.fromEntries(
    (storage?.files ?? []).map(({ path, contents }) => [path, fromDataUrl(contents.source)]),
  );
}

export const rootCaOf = (bootstrap: Ignition) =>
  filesIn(bootstrap)['/opt/openshift/tls/root-ca.crt'];

export function expiryOf(bootstrap: Ignition) {
  const signer = filesIn(bootstrap)['/opt/openshift/tls/kubelet-signer.crt']!;
  return Date.parse(new X509Certificate(signer).validTo);
}
