import { chmodSync } from 'node:fs';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { scratchFolder } from '../../scratch';
import type { AzureEvent, Exchange } from '../exchange';
import { createIgnitionConfigs, createInstallConfig, createManifests, infraIdIn } from './create';
import { runReal } from './real';
import { REAL_INSTALLER } from './release';
import { Exit, Run, type Invocation, type Surroundings } from './run';
import { coreosStream } from './stream';
import { apiAuthorityOf, waitForBootstrap, waitForInstall } from './wait';

const TEXT = { type: 'string' } as const;
const parse = (args: string[]) =>
  parseArgs({
    args,
    options: { dir: TEXT, 'log-level': TEXT, stream: TEXT },
    allowPositionals: true,
  });

const COMMANDS: Record<string, (run: Run) => unknown> = {
  version: (run) =>
    run.print(
      `${run.program} ${run.version}\nbuilt from commit ${'0'.repeat(40)}\nrelease image quay.io/openshift-release-dev/ocp-release@sha256:${'0'.repeat(64)}\nrelease architecture ${run.architecture}\n`,
    ),
  'coreos print-stream-json': (run) => {
    const { stream } = parse(run.args).values;
    if (stream && run.minor < 22)
      throw new Exit(1, 'Error executing openshift-install: unknown flag: --stream');
    run.print(`${JSON.stringify(coreosStream(run.minor, stream), null, 2)}\n`);
  },
  'create install-config': createInstallConfig,
  'create manifests': createManifests,
  'create ignition-configs': createIgnitionConfigs,
  'wait-for bootstrap-complete': waitForBootstrap,
  'wait-for install-complete': waitForInstall,
};

/** No cluster runs, so the waits are imitated even for the real program. */
async function perform(run: Run) {
  const { command } = run;
  if (REAL_INSTALLER && !command.startsWith('wait-for')) await runReal(run, REAL_INSTALLER);
  else await COMMANDS[command]!(run);
  if (command === 'create manifests') run.drawnID = infraIdIn(run);
  if (command === 'create ignition-configs')
    run.azure.machines.register(
      JSON.parse(run.read('bootstrap.ign')!),
      apiAuthorityOf(run.read('auth/kubeconfig')!),
      // The real program does not follow the tests' clock.
      REAL_INSTALLER ? run.azure.resources.world.now() - Date.now() : 0,
    );
}

/**
 * `openshift-install`. The program only hands its arguments to this process and relays the answer,
 * so it starts fast and its waits can see the machines of the stand-in.
 */
export class Installer {
  readonly runs: Run[] = [];
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer((socket) => {
    this.sockets.add(socket);
    socket.on('close', () => this.sockets.delete(socket));
    createInterface({ input: socket })
      .on('error', () => socket.destroy())
      .once('line', (line) => void this.answer(socket, JSON.parse(line)));
  });

  private constructor(
    private readonly azure: Surroundings,
    private readonly exchange: Exchange,
  ) {}

  static async start(azure: Surroundings, exchange: Exchange) {
    const installer = new Installer(azure, exchange);
    await new Promise<void>((done) => installer.server.listen(0, '127.0.0.1', done));
    return installer;
  }

  async stop() {
    for (const socket of this.sockets) socket.destroy();
    await new Promise((done) => this.server.close(done));
  }

  program(version: string, architecture = 'amd64') {
    return `#!${process.execPath}
const socket = require('node:net').connect(${(this.server.address() as AddressInfo).port}, '127.0.0.1');
const { argv, env } = process;
const build = ${JSON.stringify({ version, architecture })};
socket.write(JSON.stringify({ ...build, program: argv[1], args: argv.slice(2), cwd: process.cwd(), env }) + '\\n');
process.exitCode = 1;
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(8));
require('node:readline').createInterface({ input: socket }).on('line', (line) => {
  const { stream, text, code } = JSON.parse(line);
  if (stream) process[stream].write(text);
  else process.exitCode = code;
});
`;
  }

  /** The path of an installer of that version, for users who bring their own. */
  binary(version: string, architecture?: string) {
    const folder = scratchFolder({ 'openshift-install': this.program(version, architecture) });
    chmodSync(join(folder, 'openshift-install'), 0o755);
    return join(folder, 'openshift-install');
  }

  private async answer(socket: Socket, invocation: Invocation) {
    const send = (message: object) =>
      socket.writable && socket.write(`${JSON.stringify(message)}\n`);
    let code = 0;
    let event: AzureEvent | undefined;
    let run: Run | undefined;
    try {
      const { values, positionals } = parse(invocation.args);
      const command = positionals.join(' ');
      const dir = resolve(invocation.cwd, values.dir ?? '.');
      const current = (run = new Run(this.azure, invocation, {
        command,
        dir,
        send,
        isAlive: () => socket.writable,
        abandoned: new Promise((done) => socket.once('close', done)),
      }));
      this.runs.push(run);
      event = {
        service: 'installer',
        method: 'RUN',
        host: '',
        path: command,
        query: {},
        byTerraform: false,
      };
      if (!COMMANDS[command])
        throw new Exit(1, `unknown command "${command}" for "openshift-install"`);
      const { fault } = await this.exchange.pass(event, () => perform(current));
      if (fault === 'hang') return;
      if (fault === 'drop') return void socket.destroy();
      if (fault)
        throw new Exit(
          fault.status,
          fault.code ?? `${command} failed: timed out waiting for the condition`,
        );
    } catch (error) {
      code = error instanceof Exit ? error.code : 1;
      const text = error instanceof Exit ? error.message : (error as Error).stack;
      if (!run) send({ stream: 'stderr', text });
      else if (text) run.log(code === 1 ? 'fatal' : 'error', text);
    }
    if (event) event.status = code;
    send({ code });
    socket.end();
  }
}
