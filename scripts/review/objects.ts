import type { StackOutput } from '../project/stack-output';
import { inCluster } from './field-edits';

/** An object of `extraManifests`. One that leaves the folder stays in the cluster. */
export interface ObjectChange {
  /** Such as `Deployment.apps shop/web`. */
  readonly object: string;
  readonly action: 'create' | 'update' | 'leave';
}

function digestsIn({ clusters }: StackOutput): Map<string, string> {
  return new Map(
    clusters.flatMap(({ id, config }) => {
      const digests = 'extraManifestObjects' in config ? config.extraManifestObjects : undefined;
      return Object.entries(digests ?? {}).map(([name, digest]) => [inCluster(id, name), digest]);
    }),
  );
}

export function objectChanges(base: StackOutput, now: StackOutput): ObjectChange[] {
  const [before, after] = [digestsIn(base), digestsIn(now)];
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((object) => before.get(object) !== after.get(object))
    .sort()
    .map((object) => {
      if (!before.has(object)) return { object, action: 'create' };
      return { object, action: after.has(object) ? 'update' : 'leave' };
    });
}
