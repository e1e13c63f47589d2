import { STORAGE_PROCEDURE } from '../../../config/ibm-roks/fields';
import { UserError } from '../../../config/problems';
import { parametersOf } from './addons';
import type { AddonInfo, ClusterApi, PoolInfo, WorkerInfo } from './cluster-api';
import { search } from './tags';
import { isDeployed, membersOf } from './workers';

interface Contents {
  readonly pools: readonly PoolInfo[];
  readonly workers: readonly WorkerInfo[];
  readonly addons: readonly AddonInfo[];
}

const DATA_FOUNDATION = 'Data Foundation';

/**
 * The storage system on each pool that holds one's data, by the pool's name. Unless Data Foundation
 * was given its pools, that is each pool with a worker that has a data volume or local disks.
 */
export async function storageByPool(
  api: ClusterApi,
  contents?: Contents,
): Promise<Map<string, string>> {
  const { pools, workers, addons } = contents ?? (await contentsOf(api));
  const foundation = addons.find(({ name }) => name === 'openshift-data-foundation');
  const { workerPools, workerPool } = foundation ? parametersOf(foundation) : {};
  const named = (workerPools || workerPool || '')
    .split(/[\s,]+/)
    .filter((name) => name && name !== 'all');
  const unplaced =
    foundation && named.length === 0 ? DATA_FOUNDATION : (await hasPortworx(api)) && 'Portworx';

  const systemOn = async ({ id, poolName, flavor }: PoolInfo): Promise<string | undefined> => {
    const members = membersOf(poolName, workers);
    if (members.length === 0) return undefined;
    if (named.includes(poolName) || named.includes(id)) return DATA_FOUNDATION;
    if (!unplaced) return undefined;
    for (const worker of members.filter(isDeployed)) {
      if (flavor.includes('.metal.') || (await api.hasDataVolume(worker.id))) return unplaced;
    }
    return undefined;
  };
  const systems = await Promise.all(pools.map(systemOn));
  return new Map(
    pools.flatMap(({ poolName }, i) => (systems[i] ? [[poolName, systems[i]] as const] : [])),
  );
}

async function contentsOf(api: ClusterApi): Promise<Contents> {
  const [pools, workers, addons] = await Promise.all([api.pools(), api.workers(), api.addons()]);
  return { pools, workers, addons };
}

/** Portworx is a service instance, which its users tag with the cluster's ID or name. */
async function hasPortworx(api: ClusterApi): Promise<boolean> {
  const items = await search<{ tags?: string[] }>(api.session, 'service_name:portworx', 'tags');
  const values = items.flatMap(({ tags = [] }) => tags.map((tag) => tag.replace(/^.*:\s*/, '')));
  if (values.length === 0) return false;
  return values.includes(api.id) || values.includes((await api.cluster()).name.toLowerCase());
}

/** A worker's own health does not tell whether its share of the data has been copied elsewhere. */
export async function refuseWithStorage(
  api: ClusterApi,
  pools: readonly string[],
  work: string,
): Promise<void> {
  const held = [...(await storageByPool(api))].find(([name]) => pools.includes(name));
  if (!held) return;
  throw new UserError(
    `The pool ${held[0]} holds ${held[1]} storage, so ${work} could lose its data. Do that by IBM's procedure, and then deploy again: ${STORAGE_PROCEDURE}`,
  );
}
