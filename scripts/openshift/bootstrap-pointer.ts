import { certificatesIn } from '../../config/azure-upi/install-config-schema';
import type { CreateBootstrapInput } from '../../constructs/azure/contract';

/**
 * A small ignition config that fetches the real one, which is too large for custom data. That
 * fetch comes before the cluster's proxy and trust apply, so it needs its own.
 */
export function bootstrapPointer(
  source: string,
  version: string,
  { proxy, additionalTrustBundle }: CreateBootstrapInput['trust'],
): string {
  const certificateAuthorities = certificatesIn(additionalTrustBundle).map((pem) => ({
    source: `data:text/plain;charset=utf-8;base64,${Buffer.from(`${pem}\n`).toString('base64')}`,
  }));
  return JSON.stringify({
    ignition: {
      version,
      config: { replace: { source } },
      proxy: proxy && {
        httpProxy: proxy.httpProxy || undefined,
        httpsProxy: proxy.httpsProxy || undefined,
        noProxy: proxy.noProxy?.match(/[^\s,]+/g) ?? undefined,
      },
      security: certificateAuthorities.length > 0 ? { tls: { certificateAuthorities } } : undefined,
    },
  });
}
