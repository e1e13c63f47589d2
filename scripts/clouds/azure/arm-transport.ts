import { setTimeout as sleep } from 'node:timers/promises';
import {
  bearerTokenAuthenticationPolicy,
  createDefaultHttpClient,
  createHttpHeaders,
  createPipelineFromOptions,
  createPipelineRequest,
  type HttpMethods,
  type PipelineResponse,
} from '@azure/core-rest-pipeline';
import type { TokenCredential } from '@azure/identity';
import { messageOf, UserError } from '../../../config/problems';
import { sharedConnections } from '../../support/connections';
import { withReminder } from '../../support/reminder';
import { REQUEST_TIMEOUT_MS } from './request-deadline';

const MOST_ATTEMPTS = 6;
const LONGEST_PAUSE_MS = 60_000;
const PASSING_STATUSES = [408, 429, 500, 502, 503, 504];

export type Send = (method: HttpMethods, url: string, body?: unknown) => Promise<PipelineResponse>;

export interface ArmFault {
  readonly code?: string;
  readonly message?: string;
  readonly details?: readonly ArmFault[];
}

/** A request that Azure refused. `code` is Azure's own, such as `AuthorizationFailed`. */
export class ArmError extends UserError {
  constructor(
    message: string,
    readonly status: number,
    readonly code: string,
  ) {
    super(message);
  }
}

/** Undefined for an empty body, and for the HTML of a gateway. */
export function bodyOf<T>(response: PipelineResponse): T | undefined {
  try {
    return JSON.parse(response.bodyAsText ?? '') as T;
  } catch {
    return undefined;
  }
}

export function refusal(response: PipelineResponse, fault?: ArmFault): ArmError {
  const { request, status } = response;
  const stated = fault ?? bodyOf<{ error?: ArmFault }>(response)?.error ?? {};
  // An operation that was cancelled says why only in its details.
  const cause = stated.code === 'Canceled' ? stated.details?.[0] : undefined;
  const { code = `HTTP ${status}`, message = '' } = cause ?? stated;
  const permission = /perform action(?:\(s\))? '([^']+)'/.exec(message)?.[1];
  const lines = [
    `Azure refused ${request.method} ${new URL(request.url).pathname}: ${code}. ${message}`.trim(),
    ...(permission ? [`Grant the permission ${permission} and try again.`] : []),
  ];
  return new ArmError(lines.join('\n'), status, code);
}

/** The pause that Azure asks for, if it does. */
export function retryAfterMs(response?: PipelineResponse): number | undefined {
  const seconds = Number(response?.headers.get('retry-after') ?? NaN);
  return Number.isNaN(seconds) ? undefined : seconds * 1000;
}

/** Sends JSON through any proxy, and tries again after throttling, outages and lost connections. */
export function transport(signIn?: { credential: TokenCredential; scopes: string }): Send {
  // The library's own retries pass over a 429 without Retry-After, and put no bound on one with it.
  const pipeline = createPipelineFromOptions({ retryOptions: { maxRetries: 0 } });
  if (signIn) pipeline.addPolicy(bearerTokenAuthenticationPolicy(signIn));
  const client = createDefaultHttpClient();

  const send: Send = async (method, url, body) => {
    for (let attempt = 1; ; attempt++) {
      const request = createPipelineRequest({
        method,
        url,
        // The timer of the `timeout` option outlives a failed request and keeps the process alive.
        abortSignal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
        headers: createHttpHeaders({ 'content-type': 'application/json' }),
        body: body === undefined ? undefined : JSON.stringify(body),
      });
      // The library's own agent for a proxy opens a connection for each request.
      request.agent = sharedConnections.agentFor(url);
      const isLast = attempt === MOST_ATTEMPTS;
      const response = await pipeline.sendRequest(client, request).catch((error: unknown) => {
        if (error instanceof UserError) throw error;
        if (!isLast) return undefined;
        throw new UserError(`Cannot reach ${url.split('?')[0]}: ${messageOf(error)}`);
      });
      if (response && (isLast || !PASSING_STATUSES.includes(response.status))) return response;
      await sleep(Math.min(retryAfterMs(response) ?? 250 * 2 ** attempt, LONGEST_PAUSE_MS));
    }
  };
  return (method, url, body) =>
    withReminder({ goal: `a reply to ${method} ${url.split('?')[0]}` }, () =>
      send(method, url, body),
    );
}
