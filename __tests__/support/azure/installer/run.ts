import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { Catalog } from '../catalog';
import type { Machines } from '../machines';
import type { Resources } from '../resources';
import type { Credentials, InstallConfig } from './install-config';
import { minorOf } from './release';

export interface Surroundings {
  readonly resources: Resources;
  readonly catalog: Catalog;
  readonly machines: Machines;
}

export interface Invocation {
  readonly program: string;
  readonly version: string;
  readonly architecture: string;
  readonly args: string[];
  readonly cwd: string;
  readonly env: Record<string, string | undefined>;
}

interface Session {
  readonly command: string;
  readonly dir: string;
  send(message: object): unknown;
  isAlive(): boolean;
  readonly abandoned: Promise<unknown>;
}

/** Thrown to end the installer with an exit code. */
export class Exit extends Error {
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

/** One run of the installer in its folder. */
export class Run {
  readonly command: string;
  readonly dir: string;
  readonly program: string;
  readonly version: string;
  readonly minor: number;
  readonly architecture: string;
  readonly args: string[];
  readonly env: Invocation['env'];
  readonly cwd: string;
  readonly isAlive: () => boolean;
  /** Settles when the program that asked for the run has ended. */
  readonly abandoned: Promise<unknown>;
  /** The infra ID in the state when `create manifests` ended. */
  drawnID?: string;
  /** As found on disk, if this run read it. */
  installConfig?: InstallConfig;
  /** The credentials file and its mode, if this run read it. */
  credentials?: Credentials & { path: string; mode: number };

  constructor(
    readonly azure: Surroundings,
    invocation: Invocation,
    private readonly session: Session,
  ) {
    ({
      command: this.command,
      dir: this.dir,
      isAlive: this.isAlive,
      abandoned: this.abandoned,
    } = session);
    ({
      program: this.program,
      version: this.version,
      architecture: this.architecture,
      args: this.args,
      env: this.env,
      cwd: this.cwd,
    } = invocation);
    this.minor = minorOf(this.version);
  }

  print(text: string, stream = 'stdout') {
    this.session.send({ stream, text });
  }

  log(level: string, message: string) {
    for (const line of message.split('\n')) this.print(`level=${level} msg=${line}\n`, 'stderr');
    if (!existsSync(this.dir)) return;
    const line = `time="${new Date().toISOString()}" level=${level} msg=${JSON.stringify(message)}\n`;
    appendFileSync(join(this.dir, '.openshift_install.log'), line, { mode: 0o644 });
  }

  read(path: string) {
    return existsSync(join(this.dir, path))
      ? readFileSync(join(this.dir, path), 'utf8')
      : undefined;
  }

  /** The files directly inside a folder, by their path. */
  readFolder(folder: string): Record<string, string> {
    if (!existsSync(join(this.dir, folder))) return {};
    const files = readdirSync(join(this.dir, folder), { withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    return Object.fromEntries(
      files.map(({ name }) => [`${folder}/${name}`, this.read(`${folder}/${name}`)!]),
    );
  }

  write(files: Record<string, string>) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.dir, path)), { recursive: true, mode: 0o750 });
      writeFileSync(join(this.dir, path), text, { mode: 0o640 });
    }
  }

  remove(...paths: string[]) {
    for (const path of paths) rmSync(join(this.dir, path), { recursive: true, force: true });
  }
}
