import { Server, ServerCredentials, type handleUnaryCall } from '@grpc/grpc-js';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Cloud } from '../cloud/cloud';
import { writeMirror } from './mirror';
import { SERVICE, type Message } from './protocol';
import { failure, providerCalls } from './provider';

// With NODE_EXTRA_CA_CERTS, Node would parse every root certificate at each start.
const LAUNCHER = `#!/usr/bin/env -S -u NODE_EXTRA_CA_CERTS node\n${readFileSync(join(__dirname, 'launcher.js'))}`;

/** Serves one launcher, which lives as long as its socket. */
function serve(cloud: Cloud, launcher: Socket, env: NodeJS.ProcessEnv) {
  const calls = { ...providerCalls(cloud, env), Shutdown: () => (launcher.end(), {}) };
  const handlers = Object.entries(calls).map(([name, answer]) => {
    const handler: handleUnaryCall<Message, object> = async ({ request }, respond) => {
      try {
        respond(null, await answer(request));
      } catch (error) {
        respond(null, { diagnostics: failure(error) });
      }
    };
    return [name, handler];
  });

  const server = new Server({ 'grpc.enable_channelz': 0 });
  server.addService(SERVICE, Object.fromEntries(handlers));
  launcher.on('close', () => server.forceShutdown());
  server.bindAsync('127.0.0.1:0', ServerCredentials.createInsecure(), (error, port) => {
    if (error) launcher.destroy(error);
    else launcher.write(`1|5|tcp|127.0.0.1:${port}|grpc\n`);
  });
}

/** Offers ibm-cloud/ibm to Terraform and OpenTofu, acting on `cloud`. */
export async function startPlugin(cloud: Cloud) {
  const launchers = new Set<Socket>();
  const door = createServer((launcher) => {
    launchers.add(launcher);
    launcher.on('close', () => launchers.delete(launcher));
    createInterface(launcher)
      .on('error', () => launcher.destroy())
      .once('line', (env) => serve(cloud, launcher, JSON.parse(env)));
  });
  await once(door.listen(0, '127.0.0.1'), 'listening');
  return {
    providerMirror: writeMirror(LAUNCHER),
    env: {
      TF_DISABLE_PLUGIN_TLS: '1',
      IBM_STAND_IN_PORT: String((door.address() as AddressInfo).port),
    },
    async stop() {
      for (const launcher of launchers) launcher.destroy();
      await once(door.close(), 'close');
    },
  };
}
