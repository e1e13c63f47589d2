import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Environment } from './install-tools';

export const REPOSITORY = resolve(__dirname, '../..');

/** A path inside one of the conda environments, such as `toolPath('main', 'bin/etcd')`. */
export function toolPath(environment: Environment, path: string) {
  return join(process.env.TEST_TOOLS ?? '', environment, path);
}

/** For tests that need Terraform or another tool from conda-forge. */
export const describeWithTools = process.env.TEST_TOOLS ? describe : describe.skip;

/** Recorded installer output and the IBM provider's schema, kept beside the repository. */
export const SHARED = resolve(REPOSITORY, '../shared');
export const hasShared = existsSync(join(SHARED, 'cases'));
export const describeWithShared = hasShared ? describe : describe.skip;
