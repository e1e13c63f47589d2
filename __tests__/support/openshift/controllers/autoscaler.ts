import type { OpenShift } from '..';
import { CLUSTER_AUTOSCALER } from '../../../../scripts/clouds/azure/pools/autoscalers';
import {
  MACHINE_AUTOSCALERS,
  MACHINE_SETS,
  MACHINES,
  type Machine,
  type MachineAutoscaler,
  type MachineSet,
} from '../../../../scripts/clouds/azure/pools/objects';
import { NODES, PODS, refOf } from '../../../../scripts/openshift/objects';
import { DELETE_MACHINE } from './machine-sets';

export const SCALE_DOWN_DISABLED = 'cluster-autoscaler.kubernetes.io/scale-down-disabled';

/**
 * Stands in for the cluster autoscaler's scale-down. Like the real one it marks a machine and lowers
 * the count, never below the minimum, and knows a set's machines by their owner.
 */
export class Autoscaler {
  /** Whether it removes nodes without pods too, and not only machines that have no node. */
  removesUnneeded = false;
  /** The rounds that stand for its 10 or 15 minutes. They pass only while the product waits. */
  patience = 10;
  /** The machines that it has removed. */
  readonly removed: string[] = [];
  private idleRounds = new Map<string, number>();
  private writes = 0;

  async round(openshift: OpenShift) {
    const { admin, writes } = openshift;
    const before = writes.length === this.writes ? this.idleRounds : new Map<string, number>();
    [this.idleRounds, this.writes] = [new Map(), writes.length];
    const autoscalers = await admin.list<MachineAutoscaler>(MACHINE_AUTOSCALERS);
    if (autoscalers.length === 0 || !(await admin.get(refOf(CLUSTER_AUTOSCALER)))) return;

    for (const machine of await admin.list<Machine>(MACHINES)) {
      const { name, ownerReferences: [owner] = [], deletionTimestamp } = machine.metadata;
      const bounds = autoscalers.find(({ spec }) => spec.scaleTargetRef.name === owner?.name)?.spec;
      if (!bounds || deletionTimestamp || this.removed.includes(name)) continue;
      if (!(await this.isOfNoUse(openshift, machine))) continue;
      this.idleRounds.set(name, (before.get(name) ?? 0) + 1);
      if (this.idleRounds.get(name)! < this.patience) continue;

      const set = await admin.get<MachineSet>({ ...MACHINE_SETS, name: owner!.name });
      if (!set || set.spec.replicas <= bounds.minReplicas) continue;
      await admin.patch(refOf(machine), { metadata: { annotations: { [DELETE_MACHINE]: 'now' } } });
      await admin.patch(refOf(set), { spec: { replicas: set.spec.replicas - 1 } });
      this.removed.push(name);
    }
  }

  private async isOfNoUse({ admin }: OpenShift, { status }: Machine) {
    const name = status?.nodeRef?.name;
    if (!name) return true;
    if (!this.removesUnneeded) return false;
    const node = await admin.get({ ...NODES, name });
    if (node?.metadata.annotations?.[SCALE_DOWN_DISABLED] === 'true') return false;
    return (await admin.list(PODS, { fieldSelector: `spec.nodeName=${name}` })).length === 0;
  }
}
