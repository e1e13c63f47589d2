import type { AccessToken, TokenCredential } from '@azure/identity';
import pRetry, { AbortError } from 'p-retry';

const DEFAULT_API_VERSION = '2018-02-01';
const REQUEST_TIMEOUT_MS = 30_000;

export interface IdentityEndpoint {
  readonly url: string;
  readonly apiVersion?: string;
  /** Chooses among several identities. */
  readonly clientId?: string;
  /** What App Service and Container Apps want as proof that the request is local. */
  readonly identityHeader?: string;
}

/** Both times are in seconds, as text or numbers. An endpoint may give only one of them. */
interface TokenReply {
  readonly access_token: string;
  readonly expires_in?: string | number;
  readonly expires_on?: string | number;
}

async function requestToken(endpoint: IdentityEndpoint, scope: string): Promise<AccessToken> {
  const { apiVersion = DEFAULT_API_VERSION, clientId, identityHeader } = endpoint;
  const url = new URL(endpoint.url);
  url.searchParams.set('api-version', apiVersion);
  url.searchParams.set('resource', scope.replace(/\/\.default$/, ''));
  if (clientId) url.searchParams.set('client_id', clientId);

  // Node's own fetch takes no proxy, which could not reach a local endpoint and would see the token.
  const response = await fetch(url, {
    headers: { metadata: 'true', ...(identityHeader && { 'x-identity-header': identityHeader }) },
    signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
  });
  if (!response.ok) {
    const message = `ARM_MSI_ENDPOINT answered HTTP ${response.status}: ${await response.text()}`;
    const mayPass = response.status === 429 || response.status >= 500;
    throw mayPass ? new Error(message) : new AbortError(message);
  }
  const reply = (await response.json()) as TokenReply;
  const expiresOnTimestamp = reply.expires_in
    ? Date.now() + Number(reply.expires_in) * 1000
    : Number(reply.expires_on) * 1000;
  return { token: reply.access_token, expiresOnTimestamp };
}

/** A managed identity at an address of the user's choice, which the Azure library has no option for. */
export function endpointCredential(endpoint: IdentityEndpoint): TokenCredential {
  return {
    getToken: (scopes) =>
      pRetry(() => requestToken(endpoint, [scopes].flat()[0] ?? ''), { retries: 3 }),
  };
}
