import type { Selection } from '../../config/cluster-folder';
import { clustersFolder } from '../../config/cluster-names';

/** The cluster files that `CLUSTERS_DIR` and `STACKS` select. */
export function selection(): Selection {
  const stacks = (process.env.STACKS ?? '').split(/[\s,]+/).filter(Boolean);
  return {
    folder: clustersFolder(),
    stacks: stacks.length > 0 ? stacks : undefined,
  };
}

export function terraformBinary(): string {
  return process.env.TERRAFORM_BINARY_NAME || 'terraform';
}
