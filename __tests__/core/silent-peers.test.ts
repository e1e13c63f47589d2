import { once } from 'node:events';
import { createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import type { Arm } from '../../scripts/clouds/azure/arm';
import { azureCredential } from '../../scripts/clouds/azure/credentials';
import { InstallStore } from '../../scripts/clouds/azure/install-store';
import { Project } from '../support/project';

const original = process.env;
const sockets: Socket[] = [];
let server: Server;

/** A proxy that takes the connection, says `greeting` and then nothing. */
async function silentProxy(greeting = '') {
  server = createServer((socket) => {
    sockets.push(socket.on('error', () => undefined).once('data', () => socket.write(greeting)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

afterEach(() => {
  process.env = original;
  jest.restoreAllMocks();
  for (const socket of sockets.splice(0)) socket.destroy();
  server.close();
});

const CALL = 'await kubernetes.call("/api", { retries: 0, timeoutMs: 300 })';
const EXEC =
  'await load("scripts/openshift/exec").exec(kubernetes, { apiVersion: "v1", kind: "Pod", name: "a" }, "a", ["ls"])';

test.each([
  ['CONNECT', '', CALL, 'it timed out'],
  ['the handshake', 'HTTP/1.1 200 OK\r\n\r\n', CALL, 'it timed out'],
  ['an exec', '', EXEC, 'the API opened no session'],
])('a program ends although %s gets no answer', async (_, greeting, work, message) => {
  const project = new Project({
    'run.js': `
      const load = require('${require.resolve('../../bin/load.js')}');
      const { setTimeout: wait } = globalThis;
      globalThis.setTimeout = (then, ms, ...rest) => wait(then, ms === 60000 ? 300 : ms, ...rest);
      const { Kubernetes } = load('scripts/openshift/kubernetes');
      const kubernetes = new Kubernetes({ server: 'https://api.demo.invalid:6443' });
      load('scripts/support/run-main').runMain(async () => { ${work} });`,
  });
  project.env.HTTPS_PROXY = await silentProxy(greeting);
  const running = project.run('node', ['run.js']);
  const limit = setTimeout(running.kill, 60_000);
  const result = await running.finally(() => clearTimeout(limit));
  expect(result).toMatchObject({ code: 1, output: expect.stringContaining(message) });
});

describe('behind a proxy that never answers', () => {
  beforeEach(async () => {
    process.env = {
      HTTPS_PROXY: await silentProxy(),
      ARM_TENANT_ID: 'tenant',
      ARM_CLIENT_ID: 'client',
      ARM_CLIENT_SECRET: 'dummy',
    };
    const timeout = AbortSignal.timeout.bind(AbortSignal);
    jest.spyOn(AbortSignal, 'timeout').mockImplementation(() => timeout(300));
  });

  test('signing in to Azure gives up', async () => {
    await expect(
      azureCredential('https://login.invalid').getToken('https://arm.invalid/.default'),
    ).rejects.toThrow('Cannot sign in to Azure');
  }, 60_000);

  test('reading a blob gives up', async () => {
    const getToken = async () => ({ token: 'dummy', expiresOnTimestamp: Date.now() + 3_600_000 });
    const store = new InstallStore({ credential: { getToken } } as unknown as Arm, {
      cloudName: 'AzurePublicCloud',
      subscriptionId: '',
      credentialsGroup: '',
      storageAccount: 'silent',
    });
    await expect(store.read('kubeconfig')).rejects.toThrow(/no answer.*aborted/);
  }, 60_000);
});
