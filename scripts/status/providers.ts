import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { canonicalJson } from '../../config/fields';
import { STACK_LOCK_FILE } from '../../constructs/core/output-files';
import { readIfThere, type StackOutput } from '../project/stack-output';
import type { Terraform } from '../support/terraform';

/** Downloads each provider once into Terraform's plugin cache, to which every stack then links. */
export class SharedProviders {
  /** For each run of Terraform. */
  readonly env: NodeJS.ProcessEnv = {};
  private readonly lockFiles = new Map<string, Promise<string | undefined>>();
  /** The cache takes one writer at a time. */
  private last: Promise<unknown> = Promise.resolve();

  constructor(scratch: string) {
    if (process.env.TF_PLUGIN_CACHE_DIR) return;
    const cache = join(scratch, 'plugin-cache');
    mkdirSync(cache);
    // It holds only what this run has checked, so it needs no lock file to be trusted.
    this.env = { TF_PLUGIN_CACHE_DIR: cache, TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE: '1' };
  }

  /** Fills the cache for the stack, and gives it the lock file that names what is there. */
  async prepare({ json }: StackOutput, terraform: Terraform): Promise<void> {
    const file = join(terraform.folder, STACK_LOCK_FILE);
    const modules = Object.values(json.module ?? {}).map((one) => [one.source, one.version]);
    const needs = canonicalJson([json.terraform?.required_providers, modules]);
    let pending = this.lockFiles.get(needs);
    if (!pending) {
      pending = this.last
        .then(() => terraform.run('init', '-input=false', '-backend=false'))
        .then(() => readIfThere(file));
      this.lockFiles.set(needs, pending);
      this.last = pending.catch(() => undefined);
    }
    const locked = await pending;
    if (locked) writeFileSync(file, locked);
  }
}
