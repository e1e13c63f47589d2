import { UserError } from '../../../../config/problems';
import type { Kubernetes } from '../../../openshift/kubernetes';
import { conditionOf, isTrue, NODES } from '../../../openshift/objects';
import { waitFor } from '../../../support/wait';
import {
  hasFailed,
  isDeleting,
  isLeaving,
  MACHINE_SETS,
  MACHINES,
  membersOf,
  type Machine,
  type MachineSet,
  type WorkerNode,
} from './objects';

const JOIN_TIMEOUT = '30m';
const DRAIN_TIMEOUT = '1h';

async function look(
  kubernetes: Kubernetes,
  name: string,
): Promise<{ replicas: number; members: Machine[]; counted: Machine[] }> {
  const [set, machines] = await Promise.all([
    kubernetes.get<MachineSet>({ ...MACHINE_SETS, name }),
    kubernetes.list<Machine>(MACHINES),
  ]);
  const members = membersOf(name, machines);
  const counted = members.filter((machine) => !isLeaving(machine) && !isDeleting(machine));
  return { replicas: set?.spec.replicas ?? 0, members, counted };
}

function progressOf({ metadata, status }: Machine): string {
  if (status?.nodeRef) return `the node ${status.nodeRef.name} is not ready`;
  const created = conditionOf({ status: status?.providerStatus }, 'MachineCreated');
  const reason = created?.status === 'False' ? `: ${created.message}` : '';
  return `${metadata.name} is ${status?.phase ?? 'new'}${reason}`;
}

/** Waits until a set has all its machines, and those that matter are ready nodes. */
export function waitForNodes(
  kubernetes: Kubernetes,
  set: string,
  matters: (machine: Machine) => boolean,
): Promise<void> {
  return waitFor(`the new nodes of ${set}`, JOIN_TIMEOUT, async () => {
    const { replicas, counted } = await look(kubernetes, set);
    const awaited = counted.filter(matters);
    const listed = awaited.length > 0 ? await kubernetes.list<WorkerNode>(NODES) : [];
    const nodes = new Map(listed.map((node) => [node.metadata.name, node]));
    const failed = awaited.find((machine) => hasFailed(machine, nodes));
    if (failed) {
      throw new UserError(
        `The machine ${failed.metadata.name} has failed: ${failed.status?.errorMessage}\nNo node was drained for it. Correct the cause or the file, and deploy again.`,
      );
    }
    if (counted.length < replicas) return `it has ${counted.length} of ${replicas} machines`;
    const late = awaited.filter(
      ({ status }) => !isTrue(nodes.get(status?.nodeRef?.name ?? ''), 'Ready'),
    );
    return late[0] && `${late.length} to go; ${progressOf(late[0])}`;
  });
}

/** Waits until the Machine API has drained and deleted what a set has too many of. */
export function waitForDepartures(kubernetes: Kubernetes, set: string): Promise<void> {
  return waitFor(`machines to leave ${set}`, DRAIN_TIMEOUT, async () => {
    const { replicas, members, counted } = await look(kubernetes, set);
    if (counted.length > replicas)
      return `it has ${counted.length} machines, and needs ${replicas}`;
    const going = members.filter(isDeleting);
    if (!going[0]) return undefined;
    const { name } = going[0].metadata;
    const blocked = ['Drainable', 'Drained', 'Terminable']
      .map((type) => conditionOf(going[0], type))
      .find((condition) => condition?.status === 'False');
    return `${going.length} to go; ${name}: ${blocked?.message ?? 'it is being drained and deleted'}`;
  });
}
