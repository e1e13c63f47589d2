import { EnvHttpProxyAgent, fetch, type RequestInit, type Response } from 'undici';

let dispatcher: EnvHttpProxyAgent | undefined;

/** `fetch` that honours HTTPS_PROXY and NO_PROXY, which Node's own does not. */
export function proxiedFetch(url: string, init: RequestInit = {}): Promise<Response> {
  dispatcher ??= new EnvHttpProxyAgent();
  return fetch(url, { dispatcher, ...init });
}
