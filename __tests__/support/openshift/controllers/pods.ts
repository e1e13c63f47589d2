import type { Controller } from '..';
import { pathOf, PODS, refOf } from '../../../../scripts/openshift/objects';

/** The kubelets confirm that evicted pods have stopped. The API server itself honours their budgets. */
export const stopPods: Controller = async ({ admin }) => {
  for (const pod of await admin.list(PODS)) {
    if (pod.metadata.deletionTimestamp)
      await admin.call(`${pathOf(refOf(pod))}?gracePeriodSeconds=0`, { method: 'DELETE' });
  }
};
