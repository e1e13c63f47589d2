import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { MarketplaceImage } from '../../config/azure-upi/pools';
import { UserError } from '../../config/problems';
import type { InstallerRef } from '../../constructs/azure/contract';
import { runProgram } from '../support/run-program';
import { inTemporaryFolder } from '../support/temporary-folder';
import { cachedInstaller, MACHINE_NAMES } from './download';

interface Extensions {
  readonly 'azure-disk'?: { readonly url?: string };
  readonly marketplace?: {
    readonly azure?: { readonly 'no-purchase-plan'?: { readonly hyperVGen2?: MarketplaceImage } };
  };
}

interface RunOptions {
  readonly env?: Readonly<Record<string, string>>;
  /** Never printed. */
  readonly secrets?: readonly string[];
}

export class InstallerFailure extends UserError {}

// The installer prints the password, and a path in a folder that is about to be removed.
const UNWANTED = /kubeadmin.*password|export KUBECONFIG/;

/** `openshift-install` of the right release. */
export class Installer {
  private constructor(
    private readonly program: string,
    private readonly ref: InstallerRef,
  ) {}

  static async open(ref: InstallerRef): Promise<Installer> {
    if (!ref.path) return new Installer(await cachedInstaller(ref), ref);
    const installer = new Installer(resolve(ref.path), ref);
    const printed = await installer.print('version');
    const version = /^.* v?(\d+\.\d+\.\d+\S*)$/m.exec(printed)?.[1];
    const architecture = /^release architecture (amd64|arm64)$/m.exec(printed)?.[1];
    if (version !== ref.version || (architecture ?? ref.architecture) !== ref.architecture) {
      throw new UserError(
        `${ref.path} installs ${version ?? 'an unknown release'} on ${architecture ?? ref.architecture}, but the file asks for ${ref.version} on ${ref.architecture}. Correct installer.path or openshiftVersion.`,
      );
    }
    return installer;
  }

  async vhdUrl(): Promise<string> {
    const url = (await this.extensions())?.['azure-disk']?.url;
    if (url) return url;
    throw new UserError(
      `The installer of ${this.ref.version} names no VHD. Set vhdUrl or osImage.`,
    );
  }

  async marketplaceImage(): Promise<MarketplaceImage> {
    const image = (await this.extensions())?.marketplace?.azure?.['no-purchase-plan']?.hyperVGen2;
    if (!image) {
      const message = `The installer of ${this.ref.version} names no marketplace image.`;
      throw new UserError(`${message} Set osImage or vhdUrl.`);
    }
    const { publisher, offer, sku, version } = image;
    return { publisher, offer, sku, version };
  }

  /** Runs a command in a folder and shows its progress. */
  async run(
    command: string,
    folder: string,
    { env, secrets = [] }: RunOptions = {},
  ): Promise<void> {
    const child = spawn(this.program, [...command.split(' '), '--dir', folder], {
      env: { ...process.env, ...env },
      // With input it would prompt for whatever it misses.
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on('line', (line) => {
        if (UNWANTED.test(line)) return;
        const hide = (text: string, secret: string): string => text.replaceAll(secret, '***');
        console.log(secrets.filter(Boolean).reduce(hide, line));
      });
    }
    const code = await new Promise((done, fail) => {
      child.on('close', (status, signal) => done(status ?? signal));
      child.on('error', ({ message }) =>
        fail(new UserError(`Cannot run the installer: ${message}`)),
      );
    });
    if (code !== 0) throw new InstallerFailure(`openshift-install ${command} failed (${code}).`);
  }

  private async extensions(): Promise<Extensions | undefined> {
    type Stream = { architectures?: Record<string, { 'rhel-coreos-extensions'?: Extensions }> };
    const stream = JSON.parse(await this.print('coreos', 'print-stream-json')) as Stream;
    return stream.architectures?.[MACHINE_NAMES[this.ref.architecture]]?.['rhel-coreos-extensions'];
  }

  private print(...args: string[]): Promise<string> {
    // The installer leaves a log wherever it runs.
    return inTemporaryFolder(async (cwd) => {
      const { ok, stdout, stderr } = await runProgram(this.program, args, { cwd });
      if (ok) return stdout;
      throw new UserError(`${this.program} ${args.join(' ')} failed:\n${stderr.trim()}`);
    });
  }
}
