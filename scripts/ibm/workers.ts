import type { ClusterApi, WorkerInfo } from './cluster-api';
import { waitFor } from './wait';

export const isDeployed = ({ lifecycle }: WorkerInfo): boolean =>
  lifecycle.actualState === 'deployed';

export const isHealthy = (worker: WorkerInfo): boolean =>
  isDeployed(worker) && worker.health.state === 'normal';

/** Waits until each pool has as many ready workers as its size asks for. */
export function waitForWorkers(
  api: ClusterApi,
  names: readonly string[],
  isReady: (worker: WorkerInfo) => boolean,
  timeout: string,
): Promise<void> {
  return waitFor('the workers', timeout, async () => {
    const [pools, workers] = await Promise.all([api.pools(), api.workers()]);
    const gaps = names.flatMap((name) => {
      const pool = pools.find(({ poolName }) => poolName === name);
      if (!pool) return `there is no pool ${name}`;
      const wanted = pool.workerCount * pool.zones.length;
      const ready = workers.filter((worker) => worker.poolName === name && isReady(worker)).length;
      return ready < wanted ? `${ready} of ${wanted} are ready in ${name}` : [];
    });
    return gaps.join(', ');
  });
}
