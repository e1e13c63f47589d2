import type { ClusterTarget } from '../../../constructs/ibm/step-inputs';
import { drain, giveBack } from '../../openshift/drain';
import { RequestError } from '../../support/request';
import type { ClusterApi, WorkerInfo } from './cluster-api';
import { logIn, nodesOf } from './kubernetes';

/** Lets these workers work again, if a deploy was stopped while it drained them. */
export async function endEarlierDrain(
  api: ClusterApi,
  staying: readonly WorkerInfo[],
  { endpointType }: ClusterTarget,
): Promise<void> {
  try {
    const kubernetes = await logIn(api, endpointType, { retries: 1, timeoutMs: 10_000 });
    await giveBack(
      kubernetes,
      (await nodesOf(kubernetes, staying)).map(({ metadata }) => metadata.name),
    );
  } catch (error) {
    // Whoever has no route or no role can still resize pools, and has drained nothing.
    const isShutOut = error instanceof RequestError && [undefined, 401, 403].includes(error.status);
    if (!isShutOut) throw error;
  }
}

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
    await Promise.allSettled([giveBack(kubernetes, names)]);
    throw error;
  }
}
