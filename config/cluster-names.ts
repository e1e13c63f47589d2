import { realpathSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { looksLikeCluster } from './cluster-signs';
import { UserError } from './problems';
import { namesIn, statsOf } from './source/paths';

const CLUSTER_FILE = /\.ya?ml$/i;

// Editors and macOS leave hidden copies beside the real files, and "_" marks what is shared.
const NO_STACKS = /^[._]|^(node_modules|cdktf\.out)$/;
const FOLDERS_OF_TOOLS = /^\.|^(node_modules|cdktf\.out)$/;

export function clustersFolder(): string {
  // eslint-disable-next-line no-restricted-globals -- a cluster defined in code must find the policy
  return process.env.CLUSTERS_DIR || 'clusters';
}

export function stackNameOf(file: string): string {
  return basename(file).replace(CLUSTER_FILE, '');
}

/** All that is no folder, in and below a folder. Subfolders with a name like `skipped` are left out. */
export function filesBelow(folder: string, skipped = FOLDERS_OF_TOOLS): string[] {
  const files: string[] = [];
  // Links are followed last and no folder is read twice, so a loop ends and a second name adds nothing.
  const visited = new Set<string>();
  const starts = statsOf(folder) ? [folder] : [];
  const visit = (here: string): void => {
    const real = realpathSync(here);
    if (visited.has(real)) return;
    visited.add(real);
    for (const name of namesIn(here)) {
      const path = join(here, name);
      if (!statsOf(path)?.isDirectory()) files.push(path);
      else if (skipped.test(name)) continue;
      else if (realpathSync(path) === join(real, name)) visit(path);
      else starts.push(path);
    }
  };
  for (const start of starts) visit(start);
  return files;
}

/**
 * Every YAML file directly in the folder, and those below it that are cluster files, by stack name.
 *
 * @param doubtful gets the files that are left out although they have keys of a cluster file
 */
export function clusterFiles(folder: string, doubtful: string[] = []): string[] {
  if (!statsOf(folder)?.isDirectory()) {
    throw new UserError(`There is no folder ${folder}. Create it, or set CLUSTERS_DIR.`);
  }
  const files: string[] = [];
  for (const path of filesBelow(folder, NO_STACKS)) {
    if (NO_STACKS.test(basename(path)) || !CLUSTER_FILE.test(path)) continue;
    const isAtTop = relative(folder, dirname(path)) === '';
    const answer = isAtTop ? 'yes' : statsOf(path)?.isFile() && looksLikeCluster(path);
    if (answer === 'yes') files.push(path);
    if (answer === 'perhaps') doubtful.push(path);
  }
  return files.sort(
    (a, b) => Number(basename(a) > basename(b)) - Number(basename(a) < basename(b)),
  );
}
