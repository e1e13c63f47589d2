import type { PoolsInput } from '../../../../constructs/ibm/step-inputs';
import { ClusterApi, type PoolInfo, type WorkerInfo } from '../cluster-api';
import { replaceInTurn } from '../../../support/replace-in-turn';
import { sendOnce } from '../../../support/request';
import { refuseWithStorage } from '../keep-storage';
import { waitFor } from '../../../support/wait';
import { isDeployed, isHealthy, isLeaving, membersOf, waitForWorkers } from '../workers';

const WITHOUT_AUTOSCALING =
  'IBM Cloud may order none in a pool that has scaled down. If so, take the pool out of autoscaling in a deploy without updateWorkers and patchVersion, and ask again.';

/** Replaces the outdated workers of some pools in turn. Run again, it carries on. */
export async function run({ pools, ...target }: PoolsInput): Promise<void> {
  const api = new ClusterApi(target);
  const timeout = target.timeouts.workers;
  const [live, all] = await Promise.all([api.pools(), api.workers()]);
  const systems = new Map(live.map((p) => [p.poolName, p.operatingSystem]));
  const isOutdated = ({ poolName, kubeVersion, lifecycle }: WorkerInfo): boolean =>
    kubeVersion.actual !== kubeVersion.target ||
    (lifecycle.actualOperatingSystem || systems.get(poolName)) !== systems.get(poolName);

  const outdated = all.filter((worker) => pools.includes(worker.poolName) && isOutdated(worker));
  const due = new Set(outdated.map(({ id }) => id));
  const isReady = (worker: WorkerInfo): boolean =>
    isHealthy(worker) || (due.has(worker.id) && isDeployed(worker));
  if (due.size === 0) return;
  await refuseWithStorage(api, outdated, { ...target, work: 'replacing its outdated workers' });
  for (const pool of live.filter(({ poolName }) => pools.includes(poolName)))
    await rebalance(api, pool, all);
  await waitForWorkers(api, pools, isReady, timeout);

  let before = new Map<string, WorkerInfo>();
  await replaceInTurn(outdated, {
    nameOf: ({ id, poolName }) => `${id} in ${poolName}`,
    isUnderWay: isLeaving,
    isHealthy,
    async reread({ id }) {
      before = new Map((await api.workers()).map((worker) => [worker.id, worker]));
      const current = before.get(id);
      return current && isOutdated(current) ? current : undefined;
    },
    async replace(current) {
      const { id, poolName } = current;
      if (!isLeaving(current)) await startReplacing(api, current, target.timeouts.checks);
      await waitFor(`the successor of ${id}`, timeout, async () => {
        const workers = await api.workers();
        const old = workers.find((worker) => worker.id === id);
        if (old) return `the old worker is ${old.lifecycle.actualState}`;
        const isListed = membersOf(poolName, workers).some((worker) => !before.has(worker.id));
        // An earlier run may have left this worker on its way out, with its successor listed.
        if (isListed || isLeaving(current)) return undefined;
        const isAutoscaled = live.find((pool) => pool.poolName === poolName)?.autoscaleEnabled;
        return isAutoscaled
          ? `it is not listed yet. ${WITHOUT_AUTOSCALING}`
          : 'it is not listed yet';
      });
      await waitForWorkers(api, pools, isReady, timeout);
    },
  });
}

/** Once a worker has been removed from a pool, IBM Cloud orders no successors until it is rebalanced. */
async function rebalance(
  api: ClusterApi,
  pool: PoolInfo,
  workers: readonly WorkerInfo[],
): Promise<void> {
  const members = workers.filter(({ poolName }) => poolName === pool.poolName);
  const counts = pool.zones.map(
    ({ id }) => members.filter(({ location }) => location === id).length,
  );
  const isDue = pool.isBalanced === false || counts.some((count) => count < pool.workerCount);
  // It would delete a surplus worker without a drain.
  const hasSurplus = counts.some((count) => count > pool.workerCount);
  if (!isDue || hasSurplus || pool.autoscaleEnabled || members.some(isLeaving)) return;
  console.log(`Rebalancing ${pool.poolName}, so that its workers get successors.`);
  await api.post('/v2/rebalanceWorkerPool', { workerpool: pool.poolName }, { isIdempotent: true });
}

/** A second request for the same worker would order a second successor. */
async function startReplacing(api: ClusterApi, { id }: WorkerInfo, timeout: string): Promise<void> {
  await sendOnce(api.post('/v2/vpc/replaceWorker', { workerID: id, update: true }));
  await waitFor(`IBM Cloud to start replacing ${id}`, timeout, async () => {
    const old = (await api.workers()).find((worker) => worker.id === id);
    return old && !isLeaving(old) ? `it is still ${old.lifecycle.actualState}` : undefined;
  });
}
