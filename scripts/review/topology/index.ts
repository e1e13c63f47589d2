import type { TagTarget } from '../../../config/shared-tags/target';
import { instancesIn } from '../instances';
import type { StackOutput } from '../stack-output';
import { azureTopology } from './azure';
import { ibmTopology } from './ibm';
import { machinesTopology } from './machines';
import type { Topology } from './model';

export interface TaggedTopology extends Topology {
  /** Each tag on each shared resource. */
  readonly tags: readonly string[];
}

export function topologyOf({ json, kind }: StackOutput): TaggedTopology {
  const instances = instancesIn(json);
  const topology =
    ibmTopology(instances) ??
    azureTopology(instances) ??
    machinesTopology(kind === 'pre-install' ? json : {});
  const targets = instances
    .filter(({ step }) => step?.command.endsWith('/check-tags'))
    .flatMap(({ attributes }) => (attributes.input as { targets: TagTarget[] }).targets);
  const shared = {
    label: 'Shared and tagged',
    parts: targets.map(({ type, name }) => ({ label: `${type} ${name}` })),
  };
  return {
    ...topology,
    boxes: [...topology.boxes, ...(targets.length > 0 ? [shared] : [])],
    tags: targets.flatMap(({ type, name, tags }) =>
      Object.entries(tags).map(([key, value]) => `${type} ${name}: ${key}=${value}`),
    ),
  };
}
