import type { SettlePoolsInput } from '../../../../constructs/ibm/step-inputs';
import { ClusterApi, isOurs, type PoolInfo } from '../cluster-api';
import { drain } from '../drain';
import { unlessStatus } from '../../../support/request';
import { refuseWithStorage } from '../storage';
import { waitFor } from '../../../support/wait';
import { isHealthy, membersOf, waitForWorkers } from '../workers';

/**
 * Sets the sizes that the provider passed over, as it does for a pool that was autoscaled when the
 * plan was made. Then drains and deletes our pools that left the file, once the others can take their pods.
 */
export async function run({ pools, unusedPool, ...target }: SettlePoolsInput): Promise<void> {
  const api = new ClusterApi(target);
  const { workers: timeout, checks } = target.timeouts;
  const [live, workers] = await Promise.all([api.pools(), api.workers()]);
  const names = pools.map(({ name }) => name);
  const resizes = pools.flatMap(({ name, size }) => {
    const pool = live.find(({ poolName }) => poolName === name);
    if (size === undefined || !pool) return [];
    // The autoscaler may have left the zones uneven.
    const surplus = membersOf(name, workers).length - size * pool.zones.length;
    const isSettled = pool.workerCount === size && surplus === 0 && !pool.autoscaleEnabled;
    return isSettled ? [] : { name, size, surplus };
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
  if (shrinking.length + retired.length === 0) return;
  const losing = [...shrinking.map(({ name }) => name), ...retired.map(({ poolName }) => poolName)];
  await refuseWithStorage(api, losing, 'removing its workers');
  await waitForWorkers(api, pools, isHealthy, timeout);
  for (const pool of shrinking) await resize(pool);
  const inUse = retired.filter((pool) => pool.poolName !== unusedPool && !isGoing(pool));
  await drain(
    api,
    inUse.filter(({ poolName }) => membersOf(poolName, workers).length > 0),
    target,
  );
  for (const pool of retired) await deletePool(api, pool, timeout);
}

const isGoing = ({ lifecycle }: PoolInfo): boolean => lifecycle?.desiredState === 'deleted';

async function deletePool(api: ClusterApi, pool: PoolInfo, timeout: string): Promise<void> {
  const name = pool.poolName;
  if (!isGoing(pool)) {
    console.log(`Deleting the pool ${name}.`);
    const path = `/v1/clusters/${api.id}/workerpools/${pool.id}`;
    await unlessStatus(404, api.call(path, { method: 'DELETE' }));
  }
  await waitFor(`the workers of ${name} to go`, timeout, async () => {
    const left = (await api.workers()).filter(({ poolName }) => poolName === name).length;
    return left > 0 ? `${left} are left` : undefined;
  });
}
