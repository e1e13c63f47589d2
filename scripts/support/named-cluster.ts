import type { Cluster } from '../../config/cluster-file';
import { loadClusters } from '../../config/cluster-folder';
import { selection } from './environment';

/** The checked cluster file that a command's `<stack>` argument names. */
export function namedCluster(stack: string): Cluster {
  return loadClusters({ ...selection(), stacks: [stack] })[0] as Cluster;
}
