import { spawn } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { instancesOf } from '../../scripts/support/terraform';
import { scratchFolder, writeFiles, type Files } from './scratch';
import { synthFolder } from './synth';
import { REPOSITORY, toolPath } from './tools';

type Env = Record<string, string | undefined>;

/** What a stand-in adds to the environment of a project. */
export interface StandIn {
  readonly env?: Env;
  /** A folder of provider plugins in Terraform's filesystem-mirror layout. */
  readonly providerMirror?: string;
}

export interface Result {
  readonly code: number | null;
  readonly stdout: string;
  /** Both streams, with each run of white space and Terraform's frames reduced to one space. */
  readonly output: string;
  /** Both streams as they were printed, without colours. */
  readonly printed: string;
}

export type Running = Promise<Result> & {
  /** Kills the program and its children at once, as a lost machine would. */
  kill(): void;
};

export interface Change {
  readonly address: string;
  readonly type: string;
  readonly action: 'create' | 'update' | 'replace' | 'delete' | 'forget';
}

const TIME_LIMIT_MS = 540_000;

/** Fails the test with the program's output unless it exited 0. */
export async function succeeds(running: Promise<Result>) {
  const result = await running;
  if (result.code !== 0) throw new Error(`Exit ${result.code}: ${result.output.slice(-6000)}`);
  return result;
}

/** A user's project in a scratch folder, with an empty home and no credentials but the stand-ins'. */
export class Project {
  readonly folder: string;
  readonly home = scratchFolder();
  /** May be edited between runs. */
  readonly env: Env;

  constructor(
    files: Files,
    private readonly standIns: StandIn[] = [],
  ) {
    const settings = JSON.parse(readFileSync(join(REPOSITORY, 'cdktf.json'), 'utf8'));
    const app = 'node node_modules/openshift-cdktf/bin/app.js';
    this.folder = scratchFolder({ 'cdktf.json': JSON.stringify({ ...settings, app }), ...files });
    mkdirSync(join(this.folder, 'node_modules'));
    symlinkSync(REPOSITORY, join(this.folder, 'node_modules/openshift-cdktf'));

    const mirrors = [
      toolPath('main', 'plugins'),
      ...standIns.flatMap((s) => s.providerMirror ?? []),
    ];
    const methods = mirrors.map((path) => `filesystem_mirror { path = ${JSON.stringify(path)} }\n`);
    const settingsFolder = scratchFolder({ rc: `provider_installation {\n${methods.join('')}}\n` });
    this.env = Object.assign(
      {
        PATH: [toolPath('main', 'bin'), dirname(process.execPath), '/usr/bin', '/bin'].join(
          delimiter,
        ),
        HOME: this.home,
        TF_CLI_CONFIG_FILE: join(settingsFolder, 'rc'),
        CHECKPOINT_DISABLE: '1',
        DISABLE_VERSION_CHECK: 'true',
        // Terraform and the providers are short-lived, and spend a sixth of their time collecting.
        GOGC: '400',
        AWS_EC2_METADATA_DISABLED: 'true',
        ARM_USE_MSI: 'false',
        ARM_USE_CLI: 'false',
        ARM_USE_OIDC: 'false',
        // Without a stand-in's proxy, a stray request ends at a closed loopback port.
        HTTPS_PROXY: 'http://127.0.0.1:9',
      },
      ...standIns.map(({ env }) => env),
    );
  }

  write(files: Files) {
    writeFiles(this.folder, files);
  }

  /** Another machine that has only the cluster files and the state. */
  freshClone() {
    const clone = new Project({}, this.standIns);
    for (const name of ['clusters', 'state'].filter((n) => existsSync(join(this.folder, n)))) {
      cpSync(join(this.folder, name), join(clone.folder, name), { recursive: true });
    }
    return clone;
  }

  run(program: string, args: string[], cwd = this.folder): Running {
    const child = spawn(program, args, {
      cwd,
      env: this.env,
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const kill = (attempts = 40) => {
      if (child.exitCode !== null || child.signalCode !== null) return;
      // Terraform empties a local state before it writes it, and a kill just then would lose it all.
      process.kill(-child.pid!, 'SIGSTOP');
      const isSaving = attempts > 0 && this.isSavingState();
      process.kill(-child.pid!, isSaving ? 'SIGCONT' : 'SIGKILL');
      if (isSaving) setTimeout(kill, 25, attempts - 1);
    };
    const timer = setTimeout(kill, TIME_LIMIT_MS);
    let [stdout, both] = ['', ''];
    child.stdout.setEncoding('utf8').on('data', (text) => {
      stdout += text;
      both += text;
    });
    child.stderr.setEncoding('utf8').on('data', (text) => (both += text));
    const finished = new Promise<Result>((resolve, reject) => {
      child.on('error', reject).on('close', (code) => {
        const printed = stripVTControlCharacters(both);
        resolve({ code, stdout, printed, output: printed.replace(/[\s│]+/g, ' ') });
      });
    }).finally(() => clearTimeout(timer));
    return Object.assign(finished, { kill });
  }

  private isSavingState() {
    const folder = join(this.folder, 'state');
    const files = existsSync(folder)
      ? readdirSync(folder).filter((name) => name.endsWith('.tfstate'))
      : [];
    return files.some((name) => !readFileSync(join(folder, name), 'utf8').endsWith('\n}\n'));
  }

  /** The real cdktf CLI. */
  cdktf(...args: string[]) {
    const offline = ['deploy', 'destroy', 'diff'].includes(args[0]!)
      ? ['--skip-provider-lock']
      : [];
    return this.run(join(REPOSITORY, 'node_modules/.bin/cdktf'), [...args, ...offline]);
  }

  /** A command of this product. */
  command(...args: string[]) {
    return this.run('node', [join(REPOSITORY, 'bin/openshift-cdktf.js'), ...args]);
  }

  stackFolder(stack: string) {
    return join(this.folder, 'cdktf.out/stacks', stack);
  }

  /** Terraform in the stack's folder, as it stands. */
  terraform(stack: string, ...args: string[]) {
    return this.run(this.env.TERRAFORM_BINARY_NAME ?? 'terraform', args, this.stackFolder(stack));
  }

  /** Synthesizes in this process, which saves the CLI's start-up, and initializes if needed. */
  async prepare(stack: string) {
    this.synth();
    if (!this.isInitialized(stack)) await succeeds(this.terraform(stack, 'init', '-input=false'));
  }

  /** An edit of a cluster file can bring a further provider. */
  private isInitialized(stack: string) {
    const path = (name: string) => join(this.stackFolder(stack), name);
    if (!existsSync(path('.terraform'))) return false;
    const read = (name: string) => (existsSync(path(name)) ? readFileSync(path(name), 'utf8') : '');
    const needed = JSON.parse(read('cdk.tf.json') || '{}').terraform?.required_providers ?? {};
    return Object.keys(needed).every((name) => read('.terraform.lock.hcl').includes(`/${name}"`));
  }

  /** Tests that build their stack in TypeScript replace this. */
  synth = () => synthFolder(this.folder);

  async apply(stack: string, ...flags: string[]) {
    await this.prepare(stack);
    return this.terraform(stack, 'apply', '-auto-approve', '-input=false', ...flags);
  }

  destroy(stack: string) {
    return this.apply(stack, '-destroy');
  }

  /** Exit code 0 means an empty plan, 2 changes and 1 a refusal. Saves the plan as `plan`. */
  async plan(stack: string): Promise<Result & { changes: Change[] }> {
    await this.prepare(stack);
    const result = await this.terraform(
      stack,
      'plan',
      '-json',
      '-input=false',
      '-detailed-exitcode',
      '-out=plan',
    );
    const events = result.stdout
      .split('\n')
      .flatMap((line) => (line.startsWith('{') ? [JSON.parse(line)] : []));
    const changes = events
      .filter(
        ({ type, change }) =>
          type === 'planned_change' && !['read', 'noop', 'move'].includes(change.action),
      )
      .map(({ change: { resource, action } }) => ({
        address: resource.addr,
        type: resource.resource_type,
        action,
      }));
    const messages = events
      .filter(({ type }) => type === 'diagnostic' || type === 'planned_change')
      .map((event) => `${event['@message']} ${event.diagnostic?.detail ?? ''}`);
    return { ...result, changes, output: messages.join('\n') || result.output };
  }

  /** Fails the test unless the stack is valid, without warnings. */
  async validate(stack: string) {
    await this.prepare(stack);
    const { stdout } = await this.terraform(stack, 'validate', '-json');
    expect(JSON.parse(stdout)).toMatchObject({ valid: true, diagnostics: [] });
  }

  /** The default local state, as text. */
  stateText(stack: string) {
    return readFileSync(join(this.folder, 'state', `${stack}.tfstate`), 'utf8');
  }

  resources(stack: string) {
    return instancesOf(JSON.parse(this.stateText(stack)));
  }

  outputs(stack: string): Record<string, unknown> {
    const outputs: Record<string, { value: unknown }> = JSON.parse(this.stateText(stack)).outputs;
    return Object.fromEntries(Object.entries(outputs).map(([name, { value }]) => [name, value]));
  }
}
