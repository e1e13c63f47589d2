import type { Kubernetes } from '../../../openshift/kubernetes';
import { isTrue, refOf } from '../../../openshift/objects';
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
export async function tidyUp(kubernetes: Kubernetes, set: SetPlan): Promise<void> {
  const present = set.machines.filter((machine) => !isDeleting(machine));
  const isUseless = (machine: Machine): boolean =>
    hasFailed(machine) || (isOutdated(machine, set) && !machine.status?.nodeRef);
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
  // After one that is under way come the sick, whose loss costs nothing.
  const rank = (machine: Machine): number =>
    isLeaving(machine) ? 0 : isTrue(nodeOf(machine, survey), 'Ready') ? 2 : 1;
  const outdated = sets
    .flatMap((set) => membersOf(set.name, machines).map((machine) => ({ set, machine })))
    .filter(({ set, machine }) => isOutdated(machine, set))
    .sort((a, b) => rank(a.machine) - rank(b.machine));

  for (const [index, { set, machine: listed }] of outdated.entries()) {
    // The autoscaler may have taken it in the meantime.
    const machine = await kubernetes.get<Machine>(refOf(listed));
    if (!machine) continue;
    console.log(`Replacing ${machine.metadata.name}, ${index + 1} of ${outdated.length}.`);
    if (!isDeleting(machine)) {
      if (!isLeaving(machine)) await release(kubernetes, machine, set.name);
      await waitForNodes(kubernetes, set.name, (one) => !isOutdated(one, set));
      await kubernetes.remove(refOf(machine));
    }
    await waitForDepartures(kubernetes, set.name);
  }
}
