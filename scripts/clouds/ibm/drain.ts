import type { ClusterTarget } from '../../../constructs/ibm/step-inputs';
import { drain, setCordon } from '../../openshift/drain';
import type { ClusterApi, WorkerInfo } from './cluster-api';
import { logIn, nodesOf } from './kubernetes';

/** Evicts the pods of these workers, as fast as their disruption budgets allow, and then runs `remove`. */
export async function afterDraining(
  api: ClusterApi,
  workers: readonly WorkerInfo[],
  { endpointType, timeouts }: ClusterTarget,
  remove: () => Promise<void>,
): Promise<void> {
  if (workers.length === 0) return remove();
  const pools = [...new Set(workers.map(({ poolName }) => poolName))].join(', ');
  const subject = `${workers.length} ${workers.length > 1 ? 'workers' : 'worker'} of ${pools}`;
  console.log(`Draining ${subject}.`);
  const kubernetes = await logIn(api, endpointType);
  const names = (await nodesOf(kubernetes, workers)).map(({ metadata }) => metadata.name);
  await drain(kubernetes, names, { subject, timeout: timeouts.workers });
  try {
    await remove();
  } catch (error) {
    // The workers stay, and the edit may be taken back.
    await Promise.allSettled(names.map((name) => setCordon(kubernetes, name, false)));
    throw error;
  }
}
