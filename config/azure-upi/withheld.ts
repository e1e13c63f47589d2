import { createHash } from 'node:crypto';
import type { InstallConfig } from './install-config-schema';

export function digest(content: string): string {
  return `sha256:${createHash('sha256').update(content).digest('hex').slice(0, 16)}`;
}

const CREDENTIALS = /(?<=\/\/).*@/;

/**
 * Takes out what must not reach Terraform: secrets, and a bundle that is too long for a plan.
 * Digests stay, so that an edit is noticed. A proxy password is too easy to guess for even that.
 */
export function withhold(config: InstallConfig): InstallConfig {
  const { pullSecret, additionalTrustBundle, proxy } = config;
  const masked = (address?: string): string | undefined => address?.replace(CREDENTIALS, '***@');
  return {
    ...config,
    pullSecret: pullSecret ? digest(pullSecret) : undefined,
    additionalTrustBundle: additionalTrustBundle ? digest(additionalTrustBundle) : undefined,
    proxy: proxy && {
      ...proxy,
      httpProxy: masked(proxy.httpProxy),
      httpsProxy: masked(proxy.httpsProxy),
    },
  };
}

export type Withheld = Pick<InstallConfig, 'pullSecret' | 'additionalTrustBundle' | 'proxy'>;

/** Puts back what `withhold` took, from the install-config as it is written. */
export function restore<Config extends Withheld>(config: Config, written: Withheld): Config {
  const { pullSecret, additionalTrustBundle, proxy } = written;
  return {
    ...config,
    pullSecret: config.pullSecret && pullSecret,
    additionalTrustBundle: config.additionalTrustBundle && additionalTrustBundle,
    proxy: config.proxy && {
      ...config.proxy,
      httpProxy: config.proxy.httpProxy && proxy?.httpProxy,
      httpsProxy: config.proxy.httpsProxy && proxy?.httpsProxy,
    },
  };
}
