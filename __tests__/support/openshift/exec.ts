import { ok } from 'node:assert';
import { createHash } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';

const WEBSOCKET_GUID = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';
const PROTOCOL = 'v4.channel.k8s.io';
/** The runtime opens a session with an empty message on stdout. */
const GREETING = Buffer.from([0x82, 1, 1]);
const CLOSE = Buffer.from([0x88, 0]);

/** Binary frames that are short enough for a length of one byte. */
const frames = (channel: number, text: string) =>
  (text.match(/.{1,100}/gs) ?? []).map((piece) =>
    Buffer.concat([Buffer.from([0x82, piece.length + 1, channel]), Buffer.from(piece)]),
  );

/** `pods/exec` over a WebSocket, which the API server would pass on to a kubelet. `run` throws to refuse. */
export const serveExec =
  (run: (container: string, command: string[]) => string) =>
  ({ url = '', headers }: IncomingMessage, socket: Duplex) => {
    socket.on('error', () => socket.destroy()).resume();
    let output: string;
    try {
      const { pathname, searchParams } = new URL(url, 'https://api');
      ok(headers['sec-websocket-protocol']?.includes(PROTOCOL));
      const pod = /^\/api\/v1\/namespaces\/([^/]+)\/pods\/([^/]+)\/exec$/.exec(pathname)!;
      const container = `${pod[1]}/${pod[2]}/${searchParams.get('container')}`;
      output = run(container, searchParams.getAll('command'));
    } catch {
      return void socket.end('HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\n\r\n');
    }
    const accept = createHash('sha1')
      .update(headers['sec-websocket-key'] + WEBSOCKET_GUID)
      .digest('base64');
    socket.write(
      `HTTP/1.1 101 Switching Protocols\r\nupgrade: websocket\r\nconnection: Upgrade\r\nsec-websocket-accept: ${accept}\r\nsec-websocket-protocol: ${PROTOCOL}\r\n\r\n`,
    );
    socket.write(
      Buffer.concat([
        GREETING,
        ...frames(1, output),
        ...frames(3, '{"metadata":{},"status":"Success"}'),
        CLOSE,
      ]),
    );
    socket.once('data', () => socket.end());
  };
