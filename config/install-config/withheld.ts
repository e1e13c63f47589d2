import { digest } from '../digest';

/** The keys of an install-config that may hold what Terraform must not see. */
export interface Withheld {
  readonly pullSecret?: string;
  readonly additionalTrustBundle?: string;
  readonly proxy?: { readonly httpProxy?: string; readonly httpsProxy?: string };
}

// Anchored, so that an address full of slashes costs no more than its length.
const CREDENTIALS = /^([^/]*\/\/).*@/;

export const maskedAddress = (address?: string): string | undefined =>
  address?.replace(CREDENTIALS, '***@');

/**
 * Takes out what must not reach Terraform: secrets, and a bundle that is too long for a plan.
 * Digests stay, so that an edit is noticed. A proxy password is too easy to guess for even that.
 */
export function withhold<Config extends Withheld>(config: Config): Config {
  const { pullSecret, additionalTrustBundle, proxy } = config;
  return {
    ...config,
    pullSecret: pullSecret ? digest(pullSecret) : undefined,
    additionalTrustBundle: additionalTrustBundle ? digest(additionalTrustBundle) : undefined,
    proxy: proxy && {
      ...proxy,
      httpProxy: maskedAddress(proxy.httpProxy),
      httpsProxy: maskedAddress(proxy.httpsProxy),
    },
  };
}

/** Whether `withhold` takes anything out, so that a deploy must read the file again. */
export function hasWithheld({ pullSecret, additionalTrustBundle, proxy }: Withheld): boolean {
  const addresses = [proxy?.httpProxy, proxy?.httpsProxy];
  const hasPassword = addresses.some((address = '') => CREDENTIALS.test(address));
  return Boolean(pullSecret || additionalTrustBundle) || hasPassword;
}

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
