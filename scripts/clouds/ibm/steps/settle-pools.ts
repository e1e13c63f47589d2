import type { SettlePoolsInput } from '../../../../constructs/ibm/step-inputs';
import { sendOnce, unlessStatus } from '../../../support/request';
import { waitFor } from '../../../support/wait';
import { ClusterApi, isOurs, type PoolInfo, type WorkerInfo } from '../cluster-api';
import { afterDraining, endEarlierDrain } from '../drain';
import { changeOf, type PoolChange } from '../pool-change';
import { refuseWithStorage } from '../keep-storage';
import { isHealthy, isLeaving, membersOf, waitForWorkers } from '../workers';

/**
 * Sets the sizes that the provider passed over. Then drains and removes the workers, zones and
 * pools of ours that left the file, once the others can take their pods.
 */
export async function run({ pools, unusedPool, ...target }: SettlePoolsInput): Promise<void> {
  const api = new ClusterApi(target);
  const { workers: timeout, checks } = target.timeouts;
  const sized = pools.filter(({ size }) => size !== undefined).map(({ name }) => name);
  let live: PoolInfo[] = [];
  await waitFor('the autoscaler to release the pools', checks, async () => {
    live = await api.pools();
    const held = live.find((pool) => pool.autoscaleEnabled && sized.includes(pool.poolName));
    return held && `${held.poolName} is still enabled in iks-ca-configmap`;
  });
  const workers = await api.workers();
  const changes = pools.flatMap((wanted) => {
    const pool = live.find(({ poolName }) => poolName === wanted.name);
    return pool ? changeOf(wanted, pool, workers) : [];
  });
  const names = pools.map(({ name }) => name);
  const retired = live.filter((pool) => isOurs(pool) && !names.includes(pool.poolName));

  for (const change of changes.filter((one) => !one.isResizedLast)) await resize(api, change);
  const shrinking = changes.filter((one) => one.isResizedLast || one.lostZones.length > 0);
  const going = [
    ...shrinking.flatMap(({ stranded, surplus }) => [...stranded, ...surplus]),
    ...retired.flatMap((pool) => (isGoing(pool) ? [] : membersOf(pool.poolName, workers))),
  ];
  const staying = workers.filter((worker) => !going.includes(worker) && !isLeaving(worker));
  // The first pool is settled before any drain.
  if (!unusedPool) await endEarlierDrain(api, staying, target);
  if (shrinking.length + retired.length === 0) return;

  await refuseWithStorage(api, going, { ...target, work: 'removing its workers' });
  const remaining = pools.map(
    (wanted) => changes.find(({ name }) => name === wanted.name)?.remaining ?? wanted,
  );
  await waitForWorkers(api, remaining, isHealthy, timeout);
  const inUse = going.filter(({ poolName }) => poolName !== unusedPool);
  await afterDraining(api, inUse, target, async () => {
    for (const change of shrinking) await shrink(api, change, timeout);
    for (const pool of retired) await deletePool(api, pool, timeout);
  });
}

const isGoing = ({ lifecycle }: PoolInfo): boolean => lifecycle?.desiredState === 'deleted';

async function resize(api: ClusterApi, { name, newSize: size }: PoolChange): Promise<void> {
  if (size === undefined) return;
  console.log(`Resizing ${name} to ${size} per zone.`);
  await api.post('/v2/resizeWorkerPool', { workerpool: name, size }, { isIdempotent: true });
}

/** A resize chooses its own victims. After the drained workers have gone, it finds none to choose. */
async function shrink(api: ClusterApi, change: PoolChange, timeout: string): Promise<void> {
  const { name, lostZones, surplus } = change;
  for (const zone of lostZones) {
    console.log(`Removing ${zone} from ${name}.`);
    const path = `/v1/clusters/${api.id}/workerpools/${name}/zones/${zone}`;
    await unlessStatus(404, api.call(path, { method: 'DELETE' }));
  }
  for (const { id } of surplus) {
    console.log(`Removing ${id} from ${name}.`);
    await sendOnce(unlessStatus(404, api.post('/v2/removeWorker', { workerID: id })));
  }
  const isRemoved = (worker: WorkerInfo): boolean =>
    isLeaving(worker) ||
    lostZones.includes(worker.location) ||
    surplus.some(({ id }) => id === worker.id);
  await waitUntilGone(api, name, isRemoved, timeout);
  if (change.isResizedLast) await resize(api, change);
}

async function deletePool(api: ClusterApi, pool: PoolInfo, timeout: string): Promise<void> {
  if (!isGoing(pool)) {
    console.log(`Deleting the pool ${pool.poolName}.`);
    const path = `/v1/clusters/${api.id}/workerpools/${pool.id}`;
    await unlessStatus(404, api.call(path, { method: 'DELETE' }));
  }
  await waitUntilGone(api, pool.poolName, () => true, timeout);
}

function waitUntilGone(
  api: ClusterApi,
  pool: string,
  isRemoved: (worker: WorkerInfo) => boolean,
  timeout: string,
): Promise<void> {
  return waitFor(`the removed workers of ${pool} to go`, timeout, async () => {
    const left = (await api.workers()).filter((one) => one.poolName === pool && isRemoved(one));
    return left.length > 0 ? `${left.length} left` : undefined;
  });
}
