import { UserError } from '../../../../config/problems';
import { approveNode } from '../../../openshift/certificate-requests';
import {
  etcdObstacle,
  memberBeingReplaced,
  memberObstacle,
  removeMember,
  restoreQuorumGuard,
} from '../../../openshift/etcd';
import type { Kubernetes } from '../../../openshift/kubernetes';
import { isTrue, NODES, type Node } from '../../../openshift/objects';
import { waitFor } from '../../../support/wait';
import type { Vm } from '../machines';

/** Kubernetes counts in whole seconds. */
const createdAt = ({ properties }: Vm): number =>
  Math.floor(Date.parse(properties.timeCreated ?? '') / 1000) * 1000;

/** Whether the cluster has no node for this machine, or only that of the one it replaces. */
export async function isStranger(kubernetes: Kubernetes, vm: Vm): Promise<boolean> {
  const node = await kubernetes.get<Node>({ ...NODES, name: vm.name });
  if (!node) return true;
  return (
    !isTrue(node, 'Ready') && Date.parse(node.metadata.creationTimestamp ?? '') < createdAt(vm)
  );
}

/** A rebuilt machine waits for its certificates, so its predecessor can be cleared away first. */
export async function rejoinMaster(
  kubernetes: Kubernetes,
  vm: Vm,
  masters: readonly string[],
): Promise<void> {
  const { name } = vm;
  if (await isStranger(kubernetes, vm)) {
    const peers = masters.filter((other) => other !== name);
    const obstacle = await memberObstacle(kubernetes, peers);
    if (obstacle) {
      throw new UserError(
        `${name} cannot join while ${obstacle}. Without two sound members, etcd must be restored from a backup.`,
      );
    }
    await removeMember(kubernetes, name, peers);
  }
  if ((await memberBeingReplaced(kubernetes)) !== name) return;
  await waitFor(`${name} to join`, '1h', async () => {
    const isServing = await approveNode(kubernetes, name, createdAt(vm));
    const obstacle = await etcdObstacle(kubernetes, masters);
    return (
      obstacle ??
      (isServing || (await kubeletAnswers(kubernetes, name))
        ? undefined
        : 'it has not asked for its serving certificate')
    );
  });
  await restoreQuorumGuard(kubernetes);
  console.log(`${name} has joined the cluster. Take it out of rebuildMasters.`);
}

/** Approved requests are deleted after an hour. A kubelet that answers has its serving certificate. */
function kubeletAnswers(kubernetes: Kubernetes, node: string): Promise<boolean> {
  return kubernetes.call(`/api/v1/nodes/${node}/proxy/healthz`, { retries: 0 }).then(
    () => true,
    () => false,
  );
}
