import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { UserError } from './problems';

const CLUSTER_FILE = /\.ya?ml$/i;

export function stackNameOf(file: string): string {
  return basename(file).replace(CLUSTER_FILE, '');
}

export function clusterFiles(folder: string): string[] {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) {
    throw new UserError(`There is no folder ${folder}. Create it, or set CLUSTERS_DIR.`);
  }
  // Editors and macOS leave hidden copies beside the real files.
  return readdirSync(folder)
    .filter((name) => CLUSTER_FILE.test(name) && !name.startsWith('.'))
    .sort()
    .map((name) => join(folder, name));
}
