import type { Controller } from '..';
import { pathOf, PODS, refOf, type KubeObject } from '../../../../scripts/openshift/objects';

interface Pod extends KubeObject {
  readonly spec: { readonly tolerations?: readonly { key?: string; operator?: string }[] };
}

const toleratesEverything = ({ spec: { tolerations = [] } }: Pod) =>
  tolerations.some(({ key, operator }) => !key && operator === 'Exists');

/**
 * The kubelets confirm that evicted pods have stopped. The API server itself honours their budgets.
 * A pod that has an owner and tolerates everything comes back to its node, cordoned or not.
 */
export const stopPods: Controller = async (openshift) => {
  const { admin } = openshift;
  for (const pod of await admin.list<Pod>(PODS)) {
    const { name, namespace, labels, ownerReferences, deletionTimestamp } = pod.metadata;
    if (!deletionTimestamp) continue;
    await admin.call(`${pathOf(refOf(pod))}?gracePeriodSeconds=0`, { method: 'DELETE' });
    const [owner] = ownerReferences ?? [];
    if (!owner || !toleratesEverything(pod)) continue;
    const identity = owner.kind === 'StatefulSet' ? { name } : { generateName: `${owner.name}-` };
    const metadata = { ...identity, namespace, labels, ownerReferences };
    await admin.create({ ...pod, metadata } as Pod);
  }
};
