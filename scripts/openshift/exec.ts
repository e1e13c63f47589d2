import { UserError } from '../../config/problems';
import type { Kubernetes } from './kubernetes';
import { pathOf, type Ref } from './objects';

const TIMEOUT_MS = 60_000;

/** The first byte of each message. */
const CHANNELS = { stdout: 1, stderr: 2, status: 3 };

/** Runs a program in a container, as `oc exec` does, and returns what it printed. */
export async function exec(
  kubernetes: Kubernetes,
  pod: Ref,
  container: string,
  command: readonly string[],
): Promise<string> {
  const query = new URLSearchParams({ container, stdout: 'true', stderr: 'true' });
  for (const word of command) query.append('command', word);
  const url = `${kubernetes.server.replace(/^http/, 'ws')}${pathOf(pod)}/exec?${query.toString()}`;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- a plan runs no program
  const { EnvHttpProxyAgent, WebSocket } = require('undici') as typeof import('undici');
  const {
    headers,
    connections: { tls },
  } = kubernetes;
  const dispatcher = new EnvHttpProxyAgent({ connect: tls, requestTls: tls });
  const socket = new WebSocket(url, { protocols: ['v4.channel.k8s.io'], dispatcher, headers });
  socket.binaryType = 'arraybuffer';
  const messages: Buffer[] = [];
  socket.addEventListener('message', ({ data }) => messages.push(Buffer.from(data as ArrayBuffer)));
  let timer: NodeJS.Timeout | undefined;
  await new Promise((ended) => {
    timer = setTimeout(ended, TIMEOUT_MS);
    for (const event of ['close', 'error']) socket.addEventListener(event, ended);
  });
  clearTimeout(timer);
  socket.close();

  const on = (channel: number): string =>
    Buffer.concat(
      messages.filter(([first]) => first === channel).map((message) => message.subarray(1)),
    ).toString();
  const { status, message = 'the API opened no session' } = JSON.parse(
    on(CHANNELS.status) || '{}',
  ) as Record<string, string>;
  if (status === 'Success') return on(CHANNELS.stdout);
  throw new UserError(
    `${command.join(' ')} failed in ${pod.name}: ${on(CHANNELS.stderr).trim() || message}`,
  );
}
