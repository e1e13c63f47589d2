import type { Cloud } from '../support/ibm';
import { PREINSTALLED_ADDONS } from '../support/ibm/cloud/catalogue';
import type { Pool } from '../support/ibm/cloud/model';
import { DATA_FOUNDATION, STORAGE_POOL } from './ibm-edits';
import { unequal, type ClusterFile } from './world';

/** What others made, by name. */
export const FOREIGN = {
  tag: 'audit:others',
  accessTag: 'team:platform',
  addon: 'image-key-synchronizer',
  pool: 'theirs',
  instance: 'their-storage',
};

/** Starts the labels and tags by which the product knows what it made. */
const MARK = 'openshift-cdktf';

const ours = (names: string[]) =>
  names.filter((name) => !name.startsWith(MARK) && !Object.values(FOREIGN).includes(name));
const namesOf = (items: readonly ClusterFile[]): string[] => items.map(({ name }) => name);

function poolDifferences(found: Pool, wanted: ClusterFile, file: ClusterFile) {
  const zones = file.subnets[wanted.subnets].map(({ zone, id }: ClusterFile) => [zone, id]);
  const taints = wanted.taints?.map((t: ClusterFile) => [t.key, `${t.value}:${t.effect}`]) ?? [];
  const labels = Object.entries(found.labels).filter(([key]) => !key.startsWith(MARK));
  return unequal(
    {
      flavor: [found.flavor, wanted.flavor],
      autoscaling: [found.autoscaled, Boolean(wanted.autoscaling)],
      ...(!wanted.autoscaling && {
        size: [found.workersPerZone, wanted.workersPerZone],
        workers: [found.workers.length, wanted.workersPerZone * zones.length],
      }),
      ...(file.updateWorkers && {
        'workers on an older version': [
          found.workers.filter(({ version }) => !version.startsWith(file.openshiftVersion)),
          [],
        ],
      }),
      zones: [found.zones, Object.fromEntries(zones)],
      labels: [Object.fromEntries(labels), wanted.labels ?? {}],
      taints: [found.taints, Object.fromEntries(taints)],
      'boot key': [found.bootKey?.keyId, wanted.bootVolumeKms?.keyId],
      'second disk': [found.secondaryStorage || undefined, wanted.secondaryStorage],
      entitlement: [found.entitlement || undefined, file.entitlement],
    },
    `pool ${found.name}: `,
  );
}

export function differences(cloud: Cloud, file: ClusterFile) {
  const clusters = unequal({ clusters: [namesOf(cloud.clusters), [file.name]] });
  if (clusters.length > 0) return clusters;

  const cluster = cloud.cluster();
  const tags = cloud.tagsOf(cluster.crn);
  const instances = cloud.all('ibm_resource_instance').filter((i) => i.name !== FOREIGN.instance);
  const isScaled = file.workerPools.some(({ autoscaling }: ClusterFile) => autoscaling);
  const addons = [...PREINSTALLED_ADDONS, ...namesOf(file.addons)];
  return [
    ...unequal({
      version: [cluster.version.replace(/\.\d+$/, ''), file.openshiftVersion],
      'public endpoint': [cluster.publicEndpoint, file.publicEndpoint ?? true],
      ...(file.podSubnet && { 'pod range': [cluster.podSubnet, file.podSubnet] }),
      'outbound protection': [cluster.outboundProtection, file.outboundTrafficProtection ?? true],
      'image security': [cluster.imageSecurity, file.imageSecurityEnforcement ?? false],
      key: [cluster.kms?.keyId, file.kms?.keyId],
      tags: [ours(tags.user), file.tags ?? []],
      'access tags': [ours(tags.access), file.accessTags ?? []],
      'registry storage': [instances.map(({ crn }) => crn), [cluster.cosCrn]],
      'tags of the registry storage': [
        ours(cloud.tagsOf(`${cluster.cosCrn}`).user),
        file.tags ?? [],
      ],
      'add-ons': [
        ours(Object.keys(cluster.addons)),
        isScaled ? [...addons, 'cluster-autoscaler'] : addons,
      ],
      pools: [ours(namesOf(cluster.pools)), namesOf(file.workerPools)],
    }),
    ...file.workerPools.flatMap((wanted: ClusterFile) => {
      const found = cluster.pools.find(({ name }) => name === wanted.name);
      return found ? poolDifferences(found, wanted, file) : [];
    }),
  ];
}

export function valuables(cloud: Cloud) {
  const inClusters = cloud.clusters.flatMap(({ id, crn, addons, pools }) => {
    const { user, access } = cloud.tagsOf(crn);
    const parts = [...user, ...access, ...Object.keys(addons), ...namesOf(pools)];
    const storage = addons[DATA_FOUNDATION] && pools.find(({ name }) => name === STORAGE_POOL);
    return [
      `cluster ${id}`,
      ...parts.filter((name) => [DATA_FOUNDATION, ...Object.values(FOREIGN)].includes(name)),
      ...(storage?.workers.map((worker) => `storage worker ${worker.id}`) ?? []),
    ];
  });
  return [...inClusters, ...cloud.stored.map(({ type, id }) => `${type} ${id}`)];
}
