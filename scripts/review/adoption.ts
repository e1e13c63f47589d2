import type { DeclaredCluster } from '../../constructs/core/output-files';
import type { StackOutput } from '../project/stack-output';

/** The addresses at which a deploy takes over a resource that exists, instead of creating one. */
export function importedAddresses({ json }: StackOutput): Set<string> {
  return new Set(json.import?.map(({ to }) => to));
}

/** The clusters that already run, and are new only to this stack. */
export function adoptedClusters(base: StackOutput, now: StackOutput): DeclaredCluster[] {
  const imported = importedAddresses(now);
  return now.clusters.filter(
    ({ id, mainBlock }) =>
      mainBlock && imported.has(mainBlock) && !base.clusters.some((old) => old.id === id),
  );
}
