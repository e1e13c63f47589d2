import pRetry from 'p-retry';
import { UserError } from '../../config/problems';
import { exchange, reasonOf, type Message } from './exchange';
import { withReminder } from './reminder';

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

export interface RequestOptions extends Message {
  /** Further attempts after a dropped connection, a 429 or a 5xx. */
  readonly retries?: number;
  /** Marks a POST or PATCH that does no harm when it arrives twice. */
  readonly isIdempotent?: boolean;
  /** For each attempt. */
  readonly timeoutMs?: number;
  /** Keeps a complaint about the body out of the error, since it may quote a secret. */
  readonly hidesReply?: boolean;
}

const REPLY_TIMEOUT_MS = 120_000;

const IDEMPOTENT_METHODS = ['GET', 'PUT', 'DELETE'];

/** Returns the body of a successful reply. An error names the call, and never its credentials. */
export function request(url: string, options: RequestOptions = {}): Promise<Buffer> {
  const { method = 'GET', timeoutMs = REPLY_TIMEOUT_MS, hidesReply } = options;
  const { retries = 5, isIdempotent = IDEMPOTENT_METHODS.includes(method) } = options;
  const { origin, pathname } = new URL(url);
  const call = `${method} ${origin}${pathname}`;
  const attempt = async (): Promise<Buffer> => {
    const { status, body } = await exchange(url, options, timeoutMs).catch((error: unknown) => {
      throw new RequestError(`${call} got no reply: ${reasonOf(error)}`);
    });
    if (status < 300) return body;
    const reason = hidesReply ? '.' : `: ${excerpt(body)}`;
    throw new RequestError(`${call} failed with ${status}${reason}`, status);
  };
  const retrying = (): Promise<Buffer> =>
    pRetry(attempt, {
      retries,
      minTimeout: 500,
      onFailedAttempt(error) {
        // Only a 429 shows that nothing was done. After a 5xx or a lost reply, the work may be under way.
        const mayRepeat =
          error instanceof RequestError &&
          (isIdempotent ? error.isTransient : error.status === 429);
        if (!mayRepeat) throw error;
      },
    });
  return withReminder({ goal: `a reply to ${call}` }, retrying);
}

const excerpt = (body: Buffer): string => body.toString().replace(/\s+/g, ' ').slice(0, 600);

export async function json<Reply>(pending: Promise<Buffer>): Promise<Reply> {
  return JSON.parse((await pending).toString()) as Reply;
}

/** For a change that must not be sent twice. The caller then looks whether it took effect. */
export async function sendOnce(pending: Promise<unknown>): Promise<void> {
  try {
    await pending;
  } catch (error) {
    if (!(error instanceof RequestError) || !error.isTransient || error.status === 429) throw error;
    console.log(`${error.message}\nLooking whether it took effect all the same.`);
  }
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
