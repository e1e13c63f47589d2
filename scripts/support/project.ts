import type { Cluster } from '../../config/cluster-file';
import { loadClusters, type Selection } from '../../config/cluster-folder';
import { UserError } from '../../config/problems';
import { synthesize } from '../../stacks/synthesize';
import { outputFolder, selection } from './environment';

/** The app: every selected cluster file becomes a stack in the output folder. */
export function synthesizeProject(selected: Selection = selection()): Cluster[] {
  if (process.env.SYNTH_HCL_OUTPUT === 'true') {
    throw new UserError(
      "--hcl is refused: cdktf's HCL writer drops moved blocks and corrupts conditions and escaped text, which would disable the safety checks. The JSON output is already plain Terraform: run terraform in cdktf.out/stacks/<stack>.",
    );
  }
  const clusters = loadClusters(selected);
  synthesize(clusters, { outdir: outputFolder() });
  return clusters;
}
