import type { ClusterTarget } from '../../../constructs/ibm/step-inputs';
import { drain as drainNodes } from '../../openshift/drain';
import { NODES } from '../../openshift/objects';
import type { ClusterApi, PoolInfo } from './cluster-api';
import { logIn } from './kubernetes';

const POOL_LABEL = 'ibm-cloud.kubernetes.io/worker-pool-id';

/** Evicts the pods of these pools, as fast as their disruption budgets allow. */
export async function drain(
  api: ClusterApi,
  pools: readonly PoolInfo[],
  { endpointType, timeouts }: ClusterTarget,
): Promise<void> {
  if (pools.length === 0) return;
  const subject = pools.map(({ poolName }) => poolName).join(', ');
  console.log(`Draining ${subject}.`);
  const kubernetes = await logIn(api, endpointType);
  const names: string[] = [];
  for (const { id } of pools) {
    const nodes = await kubernetes.list(NODES, { labelSelector: `${POOL_LABEL}=${id}` });
    names.push(...nodes.map(({ metadata }) => metadata.name));
  }
  await drainNodes(kubernetes, names, { subject, timeout: timeouts.workers });
}
