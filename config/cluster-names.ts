import { existsSync, realpathSync, statSync, type Stats } from 'node:fs';
import { basename, join } from 'node:path';
import { looksLikeCluster } from './cluster-signs';
import { UserError } from './problems';
import { namesIn } from './source/paths';

const CLUSTER_FILE = /\.ya?ml$/i;

// Editors and macOS leave hidden copies beside the real files, and "_" marks what is shared.
const NO_STACKS = /^[._]|^(node_modules|cdktf\.out)$/;

export function clustersFolder(): string {
  // eslint-disable-next-line no-restricted-globals -- a cluster defined in code must find the policy
  return process.env.CLUSTERS_DIR || 'clusters';
}

export function stackNameOf(file: string): string {
  return basename(file).replace(CLUSTER_FILE, '');
}

/**
 * Every YAML file directly in the folder, and those below it that are cluster files, by stack name.
 *
 * @param doubtful gets the files that are left out although they have keys of a cluster file
 */
export function clusterFiles(folder: string, doubtful: string[] = []): string[] {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) {
    throw new UserError(`There is no folder ${folder}. Create it, or set CLUSTERS_DIR.`);
  }
  const files: string[] = [];
  // Links are followed last and no folder is read twice, so a loop ends and a second name adds nothing.
  const visited = new Set<string>();
  const starts = [folder];
  const visit = (here: string): void => {
    const real = realpathSync(here);
    if (visited.has(real)) return;
    visited.add(real);
    for (const name of namesIn(here).filter((one) => !NO_STACKS.test(one))) {
      const path = join(here, name);
      const stats = statsOf(path);
      if (stats?.isDirectory()) {
        if (realpathSync(path) === join(real, name)) visit(path);
        else starts.push(path);
      } else if (CLUSTER_FILE.test(name)) {
        const answer = here === folder ? 'yes' : stats?.isFile() && looksLikeCluster(path);
        if (answer === 'yes') files.push(path);
        if (answer === 'perhaps') doubtful.push(path);
      }
    }
  };
  for (const start of starts) visit(start);
  return files.sort(
    (a, b) => Number(basename(a) > basename(b)) - Number(basename(a) < basename(b)),
  );
}

function statsOf(path: string): Stats | undefined {
  return existsSync(path) ? statSync(path) : undefined;
}
