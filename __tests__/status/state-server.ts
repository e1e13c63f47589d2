import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** Terraform's `http` backend on loopback, with a state per stack. */
export async function startStateServer() {
  const states = new Map<string, string>();
  /** Every request that is no read, locks included. */
  const writes: string[] = [];
  /** The stacks for which it rejects the credentials. */
  const denied = new Set<string>();
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const stack = new URL(request.url!, 'http://127.0.0.1').pathname.slice(1);
    if (denied.has(stack)) return response.writeHead(401).end();
    if (request.method === 'GET')
      return response.writeHead(states.has(stack) ? 200 : 404).end(states.get(stack));
    writes.push(`${request.method} ${stack}`);
    if (request.method === 'POST') states.set(stack, body);
    return response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    states,
    writes,
    denied,
    backendOf(stack: string) {
      const address = `http://127.0.0.1:${port}/${stack}`;
      return { type: 'http', address, lockAddress: address, unlockAddress: address };
    },
    stop: () => once(server.close(), 'close'),
  };
}

export type StateServer = Awaited<ReturnType<typeof startStateServer>>;
