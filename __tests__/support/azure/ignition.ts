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
  readonly storage?: {
    readonly files?: { path: string; contents?: Partial<Source>; append?: Source[] }[];
    readonly disks?: object[];
  };
}

export const dataUrl = (text: string) =>
  `data:text/plain;charset=utf-8;base64,${Buffer.from(text).toString('base64')}`;

export function fromDataUrl(url: string) {
  const [, type, data] = /^([^,]*),(.*)$/s.exec(url)!;
  return type!.endsWith(';base64')
    ? Buffer.from(data!, 'base64').toString()
    : decodeURIComponent(data!);
}

/** The files that an Ignition config writes, by path. */
export function filesIn({ storage }: Pick<Ignition, 'storage'>): Record<string, string> {
  return Object.fromEntries(
    (storage?.files ?? []).map(({ path, contents, append = [] }) => [
      path,
      [contents, ...append].map((part) => fromDataUrl(part?.source ?? ',')).join(''),
    ]),
  );
}

/** A text with everything that it holds in base64, however deep. */
export function unpacked(text: string): string {
  const inner = (text.match(/[A-Za-z0-9+/]{12,}={0,2}/g) ?? []).map((encoded) =>
    unpacked(Buffer.from(encoded, 'base64').toString('latin1')),
  );
  return [text, ...inner].join('\n');
}

export const rootCaOf = (bootstrap: Ignition) =>
  filesIn(bootstrap)['/opt/openshift/tls/root-ca.crt'];

export function expiryOf(bootstrap: Ignition) {
  const signer = filesIn(bootstrap)['/opt/openshift/tls/kubelet-signer.crt']!;
  return Date.parse(new X509Certificate(signer).validTo);
}
