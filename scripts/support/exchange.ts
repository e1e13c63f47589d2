import { request as plainRequest, type IncomingMessage } from 'node:http';
import { request as secureRequest } from 'node:https';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { sharedConnections, type Connections } from './connections';

// On Node's own client, since starting `fetch` costs a process more than all else that a plan's read does.

const CONNECT_MS = 30_000;
const MOST_REDIRECTS = 5;

export interface Message {
  readonly method?: string;
  /** By their names in lower case. */
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string;
  readonly connections?: Connections;
}

export interface Reply {
  readonly status: number;
  readonly body: Buffer;
}

/** One request and its whole reply, whatever the status. */
export async function exchange(url: string, message: Message, timeoutMs: number): Promise<Reply> {
  const signal = AbortSignal.timeout(timeoutMs);
  for (let redirects = 0; ; redirects++) {
    const response = await send(url, message, signal);
    const { statusCode: status = 0, headers } = response;
    const body = Buffer.concat((await response.toArray()) as Buffer[]);
    const isMoved = [307, 308, ...(message.body === undefined ? [301, 302] : [])].includes(status);
    const next = isMoved && headers.location && new URL(headers.location, url);
    // The credentials are for this host alone.
    if (next && next.origin === new URL(url).origin && redirects < MOST_REDIRECTS) url = next.href;
    else if (headers['content-encoding'] !== 'gzip' || body.length === 0) return { status, body };
    else return { status, body: await promisify(gunzip)(body) };
  }
}

function send(url: string, message: Message, signal: AbortSignal): Promise<IncomingMessage> {
  const { method, body, connections = sharedConnections } = message;
  const headers = {
    'user-agent': 'openshift-cdktf',
    accept: '*/*',
    'accept-encoding': 'gzip',
    ...(body !== undefined && { 'content-length': Buffer.byteLength(body) }),
    ...message.headers,
  };
  return new Promise((resolve, reject) => {
    const start = url.startsWith('https:') ? secureRequest : plainRequest;
    const request = start(url, { method, headers, agent: connections.agentFor(url) }, resolve);
    // A request that still waits for its proxy reports no error of its own.
    const giveUp = (reason: string): void => {
      reject(new Error(reason));
      request.destroy(new Error(reason));
    };
    const onTimeout = (): void => giveUp('it timed out');
    signal.addEventListener('abort', onTimeout);
    const connecting = setTimeout(giveUp, CONNECT_MS, 'no connection was made').unref();
    request.on('socket', (socket) => {
      if (socket.connecting) socket.once('connect', () => clearTimeout(connecting));
      else clearTimeout(connecting);
    });
    request.on('close', () => signal.removeEventListener('abort', onTimeout));
    request.on('error', reject).end(body);
  });
}
