import type { Kubernetes } from '../../../openshift/kubernetes';
import { isTrue, refOf } from '../../../openshift/objects';
import { replaceInTurn } from '../../../support/replace-in-turn';
import {
  hasFailed,
  isDeleting,
  isLeaving,
  LEAVING_LABEL,
  MACHINES,
  membersOf,
  SET_LABEL,
  type Machine,
} from './objects';
import { isOutdated, type SetPlan } from './plan';
import { nodeOf, type Survey } from './survey';
import { waitForDepartures, waitForNodes } from './waits';

/**
 * Takes a machine out of its set, which orders a successor while the machine runs on. This is one
 * write and leaves the set's count alone, so neither a kill nor the autoscaler can upset it.
 */
async function release(kubernetes: Kubernetes, machine: Machine, set: string): Promise<void> {
  const labels = { [SET_LABEL]: null, [LEAVING_LABEL]: set };
  await kubernetes.patch(refOf(machine), { metadata: { labels, ownerReferences: null } });
}

/** Clears away what an earlier attempt left that is of no use to this one. */
export async function tidyUp(
  kubernetes: Kubernetes,
  set: SetPlan,
  { nodes }: Survey,
): Promise<void> {
  const present = set.machines.filter((machine) => !isDeleting(machine));
  const isUseless = (machine: Machine): boolean =>
    hasFailed(machine, nodes) || (isOutdated(machine, set) && !machine.status?.nodeRef);
  for (const machine of present.filter((one) => isLeaving(one) && !isUseless(one))) {
    if (!set.wanted || !isOutdated(machine, set)) {
      // The edit was taken back. The set adopts the machine, and drops its unfinished successor.
      const labels = { [SET_LABEL]: set.name, [LEAVING_LABEL]: null };
      await kubernetes.patch(refOf(machine), { metadata: { labels } });
    }
  }
  for (const machine of present.filter(isUseless)) {
    console.log(`Deleting ${machine.metadata.name}, which is not running.`);
    await kubernetes.remove(refOf(machine));
  }
}

/** Replaces the outdated machines of some sets in turn. Run again, it carries on. */
export async function roll(
  kubernetes: Kubernetes,
  sets: readonly SetPlan[],
  survey: Survey,
): Promise<void> {
  const machines = await kubernetes.list<Machine>(MACHINES);
  const outdated = sets.flatMap((set) =>
    membersOf(set.name, machines)
      .filter((machine) => isOutdated(machine, set))
      .map((machine) => ({ set, machine })),
  );
  await replaceInTurn(outdated, {
    nameOf: ({ machine }) => machine.metadata.name,
    isUnderWay: ({ machine }) => isLeaving(machine),
    isHealthy: ({ machine }) => isTrue(nodeOf(machine, survey), 'Ready'),
    async reread({ set, machine: listed }) {
      const machine = await kubernetes.get<Machine>(refOf(listed));
      return machine && { set, machine };
    },
    async replace({ set, machine }) {
      if (!isDeleting(machine)) {
        if (!isLeaving(machine)) await release(kubernetes, machine, set.name);
        await waitForNodes(kubernetes, set.name, (one) => !isOutdated(one, set));
        await kubernetes.remove(refOf(machine));
      }
      await waitForDepartures(kubernetes, set.name);
    },
  });
}
