import { mkdirSync, writeFileSync } from 'node:fs';
import {
  createServer as createProxy,
  type IncomingHttpHeaders,
  type ServerResponse,
} from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo, Socket } from 'node:net';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { generate } from 'selfsigned';
import { scratchFolder } from './scratch';

export interface Request {
  readonly method: string;
  readonly url: URL;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

export type Handler = (request: Request, response: ServerResponse) => unknown;

export function sendJson(response: ServerResponse, status: number, body?: unknown) {
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(body === undefined ? undefined : JSON.stringify(body));
}

async function issueCertificates(hosts: string[]) {
  const key = { keyType: 'ec', algorithm: 'sha256' } as const;
  const ca = await generate([{ name: 'commonName', value: 'Test CA' }], {
    ...key,
    extensions: [
      { name: 'basicConstraints', cA: true, critical: true },
      { name: 'keyUsage', keyCertSign: true },
    ],
  });
  const server = await generate([{ name: 'commonName', value: 'Stand-in' }], {
    ...key,
    ca: { key: ca.private, cert: ca.cert },
    extensions: [{ name: 'subjectAltName', altNames: hosts.map((value) => ({ type: 2, value })) }],
  });
  return { ca: ca.cert, key: server.private, cert: server.cert };
}

/**
 * An HTTPS proxy on 127.0.0.1 that answers for the given hosts itself and never dials out. A host
 * may start with `*.`. Programs reach it through `env`, under the clouds' real host names.
 */
export async function startLoopback(handlers: Record<string, Handler>) {
  const { ca, key, cert } = await issueCertificates(Object.keys(handlers));
  const handlerFor = (host: string) => handlers[host] ?? handlers[host.replace(/^[^.]+/, '*')];
  /** Every request that was answered, in order. */
  const requests: Request[] = [];
  /** Hosts that were asked for and that no handler serves. */
  const refused: string[] = [];
  /** Servers with certificates of their own. Each tells whether it took the connection. */
  const tunnels: ((host: string, socket: Duplex) => Promise<boolean>)[] = [];

  // A handler may check a client certificate, as a cluster's API server does.
  const tls = { key, cert, requestCert: true, rejectUnauthorized: false };
  const secure = createServer(tls, async (incoming, response) => {
    try {
      const { method = 'GET', headers } = incoming;
      const url = new URL(`https://${headers.host}${incoming.url}`);
      const request = { method, url, headers, body: await buffer(incoming) };
      requests.push(request);
      await handlerFor(url.hostname)!(request, response);
    } catch (error) {
      // 400, so that no client retries a fault of the stand-in.
      if (response.headersSent) response.destroy();
      else
        sendJson(response, 400, {
          error: { code: 'StandInFault', message: (error as Error).stack },
        });
    }
  });

  const sockets = new Set<Socket>();
  const proxy = createProxy((incoming, response) => {
    refused.push(incoming.url ?? '');
    response.writeHead(403).end();
  });
  proxy.on('connection', (socket) => {
    sockets.add(socket);
    socket.on('error', () => socket.destroy()).on('close', () => sockets.delete(socket));
  });
  proxy.on('connect', async ({ url = '' }, socket) => {
    const host = url.replace(/:\d+$/, '');
    if (handlerFor(host)) {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      secure.emit('connection', socket);
    } else {
      for (const tunnel of tunnels) if (await tunnel(host, socket)) return;
      // Each plan looks for its cluster's API, which most tests do without.
      if (!url.endsWith(':6443')) refused.push(host);
      socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    }
  });
  await new Promise<void>((resolve) => proxy.listen(0, '127.0.0.1', resolve));

  const folder = scratchFolder();
  const caFile = join(folder, 'ca.pem');
  writeFileSync(caFile, ca);
  mkdirSync(join(folder, 'empty'));
  const address = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  return {
    requests,
    refused,
    tunnels,
    ca,
    env: {
      HTTPS_PROXY: address,
      HTTP_PROXY: address,
      SSL_CERT_FILE: caFile,
      SSL_CERT_DIR: join(folder, 'empty'),
      NODE_EXTRA_CA_CERTS: caFile,
    },
    async stop() {
      for (const socket of sockets) socket.destroy();
      await new Promise((resolve) => proxy.close(resolve));
    },
  };
}
