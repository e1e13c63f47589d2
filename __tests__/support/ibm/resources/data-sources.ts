import { ACCOUNT_ID } from '../cloud/catalogue';
import { allLabels } from '../cloud/pools';
import type { DataSource } from '../plugin/resource';
import { addonAttributes } from './addons';
import { clusterAttributes } from './cluster';
import { READINESS } from './patterns';
import { poolAttributes } from './pool';
import { attachedTags } from './tags';

export const DATA_SOURCES: Record<string, DataSource> = {
  ibm_container_cluster_versions: {
    rules: {},
    async read(data, { cloud }) {
      // The provider discards an error and returns empty values.
      const answered = await cloud.attempt('versions.read').then(
        () => true,
        () => false,
      );
      data.set({
        // The real ID is the time, so it differs at each read.
        id: cloud.newId('read-'),
        valid_openshift_versions: answered ? cloud.versions : [],
        default_openshift_version: answered ? cloud.defaultVersion : '',
      });
    },
  },

  ibm_container_addons: {
    rules: {},
    async read(data, { cloud }) {
      const addons = addonAttributes(cloud, cloud.cluster(data.text('cluster')));
      data.set({ id: data.text('cluster'), addons });
    },
  },

  ibm_container_vpc_cluster: {
    rules: {
      exactlyOne: ['cluster_name_id', 'name'],
      allowed: { alb_type: ['private', 'public', 'all'], wait_till: READINESS },
      anyCase: ['wait_till'],
      defaults: { alb_type: 'all', wait_till_timeout: 20 },
      requires: { wait_till_timeout: ['wait_till'] },
    },
    async read(data, { cloud }) {
      const cluster = cloud.cluster(data.text('name') || data.text('cluster_name_id'));
      if (data.flag('wait_till')) {
        await cloud.attempt(`cluster.wait ${cluster.name}`);
        cloud.settle(cluster);
      }
      const workers = cluster.pools.flatMap((pool) => pool.workers.map(({ id }) => id));
      data.set({
        ...clusterAttributes(cloud, cluster),
        name: data.values.name,
        status: cluster.masterStatus,
        health: cluster.state,
        public_service_endpoint: cluster.publicEndpoint,
        private_service_endpoint: true,
        workers,
        worker_count: workers.length,
        worker_pools: cluster.pools.map((pool) => ({
          ...poolAttributes(pool),
          id: pool.id,
          name: pool.name,
          labels: allLabels(pool),
          zones: Object.entries(pool.zones).map(([zone, id]) => ({
            zone,
            worker_count: pool.workersPerZone,
            subnets: [{ id, primary: true }],
          })),
        })),
      });
    },
  },

  ibm_container_vpc_worker_pool: {
    rules: {},
    async read(data, { cloud }) {
      const cluster = cloud.cluster(data.text('cluster'));
      const pool = cloud.pool(data.text('worker_pool_name'), cluster);
      data.set({
        ...poolAttributes(pool),
        id: pool.id,
        labels: allLabels(pool),
        vpc_id: cluster.vpcId,
        secondary_storage: pool.secondaryStorage ? [{ name: pool.secondaryStorage }] : [],
      });
    },
  },

  ibm_resource_tag: attachedTags,

  ibm_resource_group: {
    rules: { exactlyOne: ['is_default', 'name', 'id'] },
    async read(data, { cloud }) {
      const group = cloud.groups.find(
        ({ id, name, isDefault }) =>
          id === data.id || name === data.text('name') || (isDefault && data.flag('is_default')),
      );
      if (!group) throw new Error('Given Resource Group is not found in the account');
      data.set({ ...group, is_default: group.isDefault, account_id: ACCOUNT_ID, state: 'ACTIVE' });
    },
  },
};
