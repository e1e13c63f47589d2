import type { WorkerPool } from '../../../../config/azure-upi/worker-pools';
import type { KubeObject } from '../../../openshift/objects';
import {
  MACHINE_AUTOSCALERS,
  POOL_LABEL,
  type MachineAutoscaler,
  type MachineSet,
} from './objects';

/** The operator heeds only the one of this name. */
export const CLUSTER_AUTOSCALER: KubeObject & { readonly spec: object } = {
  apiVersion: 'autoscaling.openshift.io/v1',
  kind: 'ClusterAutoscaler',
  metadata: { name: 'default', labels: { [POOL_LABEL]: '' } },
  // A pool's zones are similar groups, so this keeps them level.
  spec: { balanceSimilarNodeGroups: true, scaleDown: { enabled: true } },
};

export function machineAutoscaler(
  { apiVersion, kind, metadata: { name, namespace } }: MachineSet,
  pool: WorkerPool,
): MachineAutoscaler | undefined {
  if (!pool.autoscaling) return undefined;
  const { min, max } = pool.autoscaling;
  return {
    apiVersion: MACHINE_AUTOSCALERS.apiVersion,
    kind: MACHINE_AUTOSCALERS.kind,
    metadata: { name, namespace, labels: { [POOL_LABEL]: pool.name } },
    spec: { minReplicas: min, maxReplicas: max, scaleTargetRef: { apiVersion, kind, name } },
  };
}

/** As the file writes them. */
export function boundsOf(autoscaler?: MachineAutoscaler): string {
  const { minReplicas, maxReplicas } = autoscaler?.spec ?? {};
  return autoscaler ? `{ min: ${minReplicas}, max: ${maxReplicas} }` : 'none';
}
