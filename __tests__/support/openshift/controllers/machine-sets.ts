import { createHash } from 'node:crypto';
import type { Machine, MachineSet } from '../../../../scripts/clouds/azure/pools/objects';
import type { Kubernetes } from '../../../../scripts/openshift/kubernetes';
import { refOf } from '../../../../scripts/openshift/objects';

export const DELETE_MACHINE = 'machine.openshift.io/delete-machine';

/** Those of the API server's generated names. */
const LETTERS = 'bcdfghjklmnpqrstvwxz2456789';

/** As the real controller ranks them. A node's readiness plays no part, and the name breaks a tie. */
function deletePriority({ metadata, status }: Machine, policy = 'Random') {
  if (metadata.annotations?.[DELETE_MACHINE] || status?.errorMessage) return Infinity;
  const created = Date.parse(metadata.creationTimestamp!);
  if (policy !== 'Random') return policy === 'Newest' ? created : -created;
  return status?.nodeRef ? 0 : 1;
}

/** Stands in for the MachineSet controller. */
export class MachineSetController {
  /** Decides the machines' names. */
  seed = 1;
  private made = 0;

  /** @param present the machines that are not being deleted */
  async keepCount(admin: Kubernetes, set: MachineSet, present: readonly Machine[]) {
    const { apiVersion, kind, metadata, spec } = set;
    const ownerReferences = [
      { apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true },
    ];
    const members = present.filter(
      ({ metadata: { labels = {}, ownerReferences: [owner] = [] } }) =>
        (!owner || owner.name === metadata.name) &&
        Object.entries(spec.selector.matchLabels).every(([key, value]) => labels[key] === value),
    );
    for (const orphan of members.filter((machine) => !machine.metadata.ownerReferences))
      await admin.patch(refOf(orphan), { metadata: { ownerReferences } });

    for (let count = members.length; count < spec.replicas; count++) {
      const name = `${metadata.name}-${this.suffix()}`;
      const own = { name, namespace: metadata.namespace, ownerReferences };
      const machine = { metadata: { ...spec.template.metadata, ...own }, spec: spec.template.spec };
      await admin.create({ apiVersion, kind: 'Machine', ...machine });
    }
    const { deletePolicy } = spec as { deletePolicy?: string };
    const priority = (machine: Machine) => deletePriority(machine, deletePolicy);
    const surplus = Math.max(members.length - spec.replicas, 0);
    for (const machine of members.sort((a, b) => priority(b) - priority(a) || 0).slice(0, surplus))
      await admin.remove(refOf(machine));
  }

  private suffix() {
    const bytes = createHash('sha256').update(`${this.seed} ${++this.made}`).digest();
    return [...bytes.subarray(0, 5)].map((byte) => LETTERS[byte % LETTERS.length]).join('');
  }
}
