import { X509Certificate } from 'node:crypto';

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[A-Za-z0-9+/=\s]+-----END CERTIFICATE-----/g;

export function certificatesIn(bundle = ''): string[] {
  return bundle.match(CERTIFICATE) ?? [];
}

/** The certificates that Terraform's tls provider can read. It would fail the plan on any other. */
export function readableCertificates(bundle?: string): string[] {
  return certificatesIn(bundle).flatMap((pem) => {
    try {
      const certificate = new X509Certificate(pem);
      // Go refuses a negative serial number, which OpenSSL accepts.
      return certificate.serialNumber.startsWith('-') ? [] : certificate.toString();
    } catch {
      return [];
    }
  });
}
