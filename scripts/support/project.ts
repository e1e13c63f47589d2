import type { Cluster } from '../../config/cluster-file';
import { loadClusters } from '../../config/cluster-folder';
import { synthesize } from '../../stacks/synthesize';
import { outputFolder, selection } from './environment';

/** The app: every selected cluster file becomes a stack in the output folder. */
export function synthesizeProject(): Cluster[] {
  const clusters = loadClusters(selection());
  synthesize(clusters, { outdir: outputFolder() });
  return clusters;
}
