import type { Cloud } from '../cloud/cloud';
import type { Pool } from '../cloud/model';
import * as pools from '../cloud/pools';
import type { Context, Resource, ResourceData } from '../plugin/resource';
import { BOOT_KEY_NEEDS, EFFECTS } from './patterns';

interface Zone {
  name: string;
  subnet_id: string;
}

const SYSTEM_LABEL = /^(ibm-cloud\.kubernetes|kubernetes|k8s)\.io\/(?!.*node-local-dns-enabled)/;

/** The cluster resource describes its default pool with the same arguments. */
export function poolRequest(data: ResourceData, name: string, labels: string): pools.PoolRequest {
  return {
    name,
    flavor: data.text('flavor'),
    workersPerZone: Number(data.values.worker_count),
    zones: Object.fromEntries(data.list<Zone>('zones').map((z) => [z.name, z.subnet_id])),
    labels: data.map(labels),
    operatingSystem: data.text('operating_system'),
    entitlement: data.text('entitlement') || undefined,
    secondaryStorage: data.text('secondary_storage') || undefined,
    securityGroups: data.list('security_groups'),
    bootKey: data.flag('kms_instance_id')
      ? {
          instanceId: data.text('kms_instance_id'),
          keyId: data.text('crk'),
          accountId: data.text('kms_account_id') || undefined,
        }
      : undefined,
  };
}

/** Two taints with one key collapse. */
export function sendTaints(data: ResourceData, cloud: Cloud, pool: Pool) {
  const entries = data
    .list<Record<string, string | null>>('taints')
    .map(({ key, value, effect }) => [key, `${value ?? ''}:${effect}`]);
  return pools.editPool(cloud, pool, { taints: Object.fromEntries(entries) });
}

export function poolAttributes(pool: Pool) {
  return {
    worker_pool_name: pool.name,
    flavor: pool.flavor,
    worker_count: pool.workersPerZone,
    zones: Object.entries(pool.zones).map(([name, subnet_id]) => ({ name, subnet_id })),
    operating_system: pool.operatingSystem,
    autoscale_enabled: pool.autoscaled,
    host_pool_id: '',
    ...(pool.bootKey && { kms_instance_id: pool.bootKey.instanceId, crk: pool.bootKey.keyId }),
    ...(pool.bootKey?.accountId && { kms_account_id: pool.bootKey.accountId }),
  };
}

async function read(data: ResourceData, { cloud }: Context) {
  const [clusterName, poolId] = data.id.split('/');
  if (!poolId) throw new Error(`Incorrect ID ${data.id}: Id should be clusterID/WorkerPoolID`);
  await cloud.attempt('pool.read');
  const cluster = cloud.findCluster(clusterName!);
  // The provider compares the pool's ID with this one, so a name does not do.
  const pool = cluster?.pools.find(({ id }) => id === poolId);
  if (!cluster || !pool) return data.set({ id: null });

  const taints = Object.entries(pool.taints).map(([key, text]) => {
    const [value, effect] = text.split(':');
    return { key, value, effect };
  });
  data.set({
    ...poolAttributes(pool),
    cluster: clusterName,
    worker_pool_id: poolId,
    vpc_id: cluster.vpcId,
    resource_group_id: cluster.resourceGroupId,
    labels: Object.fromEntries(Object.entries(pool.labels).filter(([k]) => !SYSTEM_LABEL.test(k))),
    ...(pool.secondaryStorage && { secondary_storage: pool.secondaryStorage }),
    // An answer without taints leaves the old ones in the state.
    ...(taints.length > 0 && { taints }),
  });
}

const without = (zones: Zone[], others: Zone[]) =>
  zones.filter((z) => !others.some((o) => o.name === z.name && o.subnet_id === z.subnet_id));

export const workerPool: Resource = {
  rules: {
    replaces: [
      'cluster',
      'worker_pool_name',
      'flavor',
      'vpc_id',
      'resource_group_id',
      'secondary_storage',
      'host_pool_id',
    ],
    appliedOnce: [
      ...Object.keys(BOOT_KEY_NEEDS),
      'entitlement',
      'security_groups',
      'import_on_create',
    ],
    hides: { worker_count: (_before, _after, prior) => prior.autoscale_enabled === true },
    keptBlocks: ['taints'],
    allowed: { 'taints.effect': EFFECTS },
    requires: BOOT_KEY_NEEDS,
  },
  read,

  async create(data, context) {
    const { cloud } = context;
    const cluster = cloud.cluster(data.text('cluster'));
    if (data.flag('import_on_create')) {
      // Only reads, and always the pool called default.
      data.set({ id: `${data.text('cluster')}/${cloud.pool('default', cluster).id}` });
      return read(data, context);
    }
    const request = poolRequest(data, data.text('worker_pool_name'), 'labels');
    const pool = await pools.createPool(cloud, cluster, request);
    data.set({ id: `${data.text('cluster')}/${pool.id}` });
    await pools.waitForPool(cloud, pool);
    if (data.list('taints').length > 0) await sendTaints(data, cloud, pool);
    await read(data, context);
  },

  async update(data, context) {
    const { cloud } = context;
    const cluster = cloud.cluster(data.text('cluster'));
    const pool = cloud.pool(data.text('worker_pool_name'), cluster);
    if (data.changed('labels')) await pools.editPool(cloud, pool, { labels: data.map('labels') });
    if (data.changed('taints')) await sendTaints(data, cloud, pool);
    if (data.changed('worker_count')) {
      await pools.resizePool(cloud, cluster, pool, Number(data.values.worker_count));
    }
    const [before, after] = [data.oldList<Zone>('zones'), data.list<Zone>('zones')];
    for (const { name, subnet_id } of without(after, before)) {
      await pools.addZone(cloud, cluster, pool, name, subnet_id);
      await pools.waitForPool(cloud, pool);
    }
    for (const { name } of without(before, after))
      await pools.removeZone(cloud, cluster, pool, name);
    if (data.changed('operating_system')) {
      await pools.editPool(cloud, pool, { operatingSystem: data.text('operating_system') });
    }
    await read(data, context);
  },

  async delete(data, { cloud }) {
    if (data.flag('orphan_on_delete')) return;
    const [clusterName, poolId] = data.id.split('/');
    const cluster = cloud.cluster(clusterName);
    await pools.deletePool(cloud, cluster, cloud.pool(poolId!, cluster));
  },
};
