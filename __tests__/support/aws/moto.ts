import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { toolPath } from '../tools';

/** moto on a free loopback port. */
export async function startMoto() {
  const server = spawn(toolPath('moto', 'bin/moto_server'), ['-H', '127.0.0.1', '-p', '0'], {
    env: { AWS_EC2_METADATA_DISABLED: 'true', MOTO_EC2_LOAD_DEFAULT_AMIS: 'false' },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(server, 'exit');
  const url = await new Promise<string>((resolve, reject) => {
    let log = '';
    server.stderr.setEncoding('utf8').on('data', (text) => {
      const address = /http:\/\/127\.0\.0\.1:\d+/.exec((log += text))?.[0];
      if (address) resolve(address);
    });
    exited.then(() => reject(new Error(`moto did not start: ${log}`)), reject);
  });
  return {
    url,
    async stop() {
      server.kill('SIGKILL');
      await exited;
    },
  };
}
