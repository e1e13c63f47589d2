import pRetry from 'p-retry';
import type { RequestInit } from 'undici';
import { messageOf, UserError } from '../../../config/problems';
import { proxiedFetch } from '../../support/http';

/** A call that failed. Without a status, there was no reply. */
export class RequestError extends UserError {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }

  get isTransient(): boolean {
    return this.status === undefined || this.status === 429 || this.status >= 500;
  }
}

export interface RequestOptions extends RequestInit {
  /** Further attempts after a dropped connection, a 429 or a 5xx. */
  readonly retries?: number;
}

const REPLY_TIMEOUT_MS = 120_000;

export const BACKOFF = { retries: 5, minTimeout: 500 };

/** Returns the body of a successful reply. An error names the call, and never its credentials. */
export function request(url: string, { retries, ...init }: RequestOptions = {}): Promise<Buffer> {
  const { origin, pathname } = new URL(url);
  const call = `${init.method ?? 'GET'} ${origin}${pathname}`;
  const attempt = async (): Promise<Buffer> => {
    let status: number, body: Buffer;
    try {
      const signal = AbortSignal.timeout(REPLY_TIMEOUT_MS);
      const response = await proxiedFetch(url, { ...init, signal });
      [status, body] = [response.status, Buffer.from(await response.arrayBuffer())];
    } catch (error) {
      throw new RequestError(`${call} got no reply: ${messageOf((error as Error).cause ?? error)}`);
    }
    if (status < 300) return body;
    const error = new RequestError(`${call} failed with ${status}: ${excerpt(body)}`, status);
    throw error.isTransient ? error : new pRetry.AbortError(error);
  };
  return pRetry(attempt, { ...BACKOFF, retries: retries ?? BACKOFF.retries });
}

const excerpt = (body: Buffer): string => body.toString().replace(/\s+/g, ' ').slice(0, 600);

export async function json<Reply>(pending: Promise<Buffer>): Promise<Reply> {
  return JSON.parse((await pending).toString()) as Reply;
}

/** Turns a reply with the given status into undefined. */
export async function unlessStatus<Reply>(
  status: number,
  pending: Promise<Reply>,
): Promise<Reply | undefined> {
  try {
    return await pending;
  } catch (error) {
    if (error instanceof RequestError && error.status === status) return undefined;
    throw error;
  }
}
