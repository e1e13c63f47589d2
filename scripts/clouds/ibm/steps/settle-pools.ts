import type { SettlePoolsInput } from '../../../../constructs/ibm/step-inputs';
import { ClusterApi, isOurs, type PoolInfo } from '../cluster-api';
import { unlessStatus } from '../request';
import { waitFor } from '../wait';
import { isHealthy, membersOf, refuseWithDataFoundation, waitForWorkers } from '../workers';

/**
 * Sets the sizes that the provider passed over, as it does for a pool that was autoscaled when the
 * plan was made. Then deletes our pools that left the file, once the others can take their pods.
 */
export async function run({ pools, ...target }: SettlePoolsInput): Promise<void> {
  const api = new ClusterApi(target);
  const { workers: timeout, checks } = target.timeouts;
  const [live, workers] = await Promise.all([api.pools(), api.workers()]);
  const names = pools.map(({ name }) => name);
  const resizes = pools.flatMap(({ name, size }) => {
    const pool = live.find(({ poolName }) => poolName === name);
    if (size === undefined || !pool) return [];
    // The autoscaler may have left the zones uneven.
    const surplus = membersOf(name, workers).length - size * pool.zones.length;
    return pool.workerCount === size && surplus === 0 ? [] : { name, size, surplus };
  });
  const retired = live.filter((pool) => isOurs(pool) && !names.includes(pool.poolName));

  const resize = async ({ name, size }: { name: string; size: number }): Promise<void> => {
    await waitFor(`the autoscaler to release ${name}`, checks, async () => {
      const pool = (await api.pools()).find(({ poolName }) => poolName === name);
      return pool?.autoscaleEnabled ? 'it is still enabled in iks-ca-configmap' : undefined;
    });
    console.log(`Resizing ${name} to ${size} per zone.`);
    await api.post('/v2/resizeWorkerPool', { workerpool: name, size }, { isIdempotent: true });
  };

  for (const pool of resizes.filter(({ surplus }) => surplus <= 0)) await resize(pool);
  const shrinking = resizes.filter(({ surplus }) => surplus > 0);
  if (shrinking.length + retired.length > 0) await waitForWorkers(api, pools, isHealthy, timeout);
  for (const pool of shrinking) await resize(pool);
  for (const pool of retired) await deletePool(api, pool, timeout);
}

async function deletePool(api: ClusterApi, pool: PoolInfo, timeout: string): Promise<void> {
  const name = pool.poolName;
  if (pool.lifecycle?.desiredState !== 'deleted') {
    await refuseWithDataFoundation(
      api,
      `deleting the pool ${name}`,
      `Move its storage to other workers, and run: ibmcloud oc worker-pool rm --cluster ${api.id} --worker-pool ${name}`,
    );
    console.log(`Deleting the pool ${name}.`);
    const path = `/v1/clusters/${api.id}/workerpools/${pool.id}`;
    await unlessStatus(404, api.call(path, { method: 'DELETE' }));
  }
  await waitFor(`the workers of ${name} to go`, timeout, async () => {
    const left = (await api.workers()).filter(({ poolName }) => poolName === name).length;
    return left > 0 ? `${left} are left` : undefined;
  });
}
