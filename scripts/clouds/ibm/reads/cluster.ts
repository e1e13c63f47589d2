import { createHash } from 'node:crypto';
import { entitlement } from '../../../../config/ibm-roks/pool-schema';
import { mapValues } from '../../../../config/mapping';
import type { InputOf } from '../../../../constructs/core/step-descriptor';
import {
  NONE,
  type ibmReads,
  type SeenCluster,
  type SeenPool,
} from '../../../../constructs/ibm/reads';
import { isWorking, parametersOf } from '../addons';
import {
  ClusterApi,
  isLost,
  isOurs,
  markOf,
  type AddonInfo,
  type PoolInfo,
  type WorkerInfo,
} from '../cluster-api';
import { outboundLeak } from '../outbound';
import { attachedGroups, type VpcResource } from '../security-groups';
import { storageByPool } from '../storage';
import { hasJoined, inZone, membersOf } from '../workers';

/**
 * Runs only for a cluster that the provider has just seen, so a missing one fails the plan. To take
 * its pools or add-ons for missing would reinstall them.
 */
export async function read(input: InputOf<typeof ibmReads.cluster>): Promise<SeenCluster> {
  const api = new ClusterApi(input);
  const { session } = api;
  const finding = api.cluster();
  // What is left of a lost cluster must not stop its destroy.
  const parts = <Item>(pending: Promise<Item[]>): Promise<Item[]> =>
    pending.catch(async (error: unknown) => {
      if (isLost(await finding)) return [];
      throw error;
    });
  const contents = Promise.all([
    parts(api.pools()),
    parts(api.workers()),
    parts(api.addons()),
  ]).then(([pools, workers, addons]) => ({ pools, workers, addons }));
  const [cluster, account, { pools, workers, addons }, storage, leak, groups, subnets] =
    await Promise.all([
      finding,
      session.accountId(),
      contents,
      storageByPool(api, contents),
      outboundLeak(api, input.vpcId),
      attachedGroups(session, input),
      session.list<VpcResource>('vpc', '/subnets', 'subnets', { 'vpc.id': input.vpcId }),
    ]);
  return {
    account,
    version: cluster.masterKubeVersion.replace(/_.*/s, ''),
    isEncrypted: cluster.features?.keyProtectEnabled ?? false,
    isOutboundProtected: leak === null ? null : !leak,
    workers: workers.length,
    normalWorkers: workers.filter(({ health }) => health.state === 'normal').length,
    pools: Object.fromEntries(
      pools.map((pool) => [
        pool.poolName,
        { ...describePool(pool, workers, account), storage: storage.get(pool.poolName) ?? '' },
      ]),
    ),
    addons: Object.fromEntries(addons.map((addon) => [addon.name, describeAddon(addon)])),
    attachedGroups: groups,
    subnets: subnets.flatMap(({ id, name, ipv4_cidr_block: cidr = '' }) => {
      const inside = pools.filter((pool) => Object.values(subnetsOf(pool)).includes(id));
      return inside.length > 0 ? { name, cidr, hasOurPool: inside.some(isOurs) } : [];
    }),
  };
}

const subnetsOf = ({ zones }: PoolInfo): Record<string, string> =>
  Object.fromEntries(
    zones.flatMap(({ id, subnets }) => (subnets?.[0] ? [[id, subnets[0].id]] : [])),
  );

function describePool(
  pool: PoolInfo,
  workers: readonly WorkerInfo[],
  account: string,
): Omit<SeenPool, 'storage'> {
  const members = membersOf(pool.poolName, workers);
  const key = pool.workerVolumeEncryption;
  return {
    isOurs: isOurs(pool),
    mark: markOf(pool),
    flavor: pool.flavor,
    secondaryStorage: pool.secondaryStorageOption?.name || NONE,
    isEntitled: entitlement.safeParse(pool.openshiftLicense).success,
    bootVolumeKms: key?.kmsInstanceID
      ? `${key.kmsInstanceID}/${key.workerVolumeCRKID}/${key.kmsAccountID || account}`
      : NONE,
    subnets: subnetsOf(pool),
    // The autoscaler leaves zones uneven, and a resize to less than the fullest drains nothing.
    size: Math.max(pool.workerCount, ...pool.zones.map(({ id }) => inZone(id, members).length)),
    isComplete: members.length === pool.workerCount * pool.zones.length && members.every(hasJoined),
    isAutoscaled: pool.autoscaleEnabled ?? false,
    taints: { ...pool.taints },
  };
}

function describeAddon(addon: AddonInfo): SeenCluster['addons'][string] {
  return {
    version: addon.version ?? '',
    upgrades: [...(addon.allowed_upgrade_versions ?? [])],
    targetVersion: addon.targetVersion ?? '',
    isWorking: isWorking(addon),
    parameters: mapValues(parametersOf(addon), (value) =>
      createHash('sha256').update(value).digest('hex'),
    ),
  };
}
