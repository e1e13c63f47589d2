import type { Resource, Rules } from '../plugin/resource';
import { containerAddons } from './addons';
import { vpcCluster } from './cluster';
import { NETWORK } from './network';
import { workerPool } from './pool';
import { SERVICES } from './services';

export { DATA_SOURCES } from './data-sources';

export const RESOURCES: Record<string, Resource> = {
  ibm_container_vpc_cluster: vpcCluster,
  ibm_container_vpc_worker_pool: workerPool,
  ibm_container_addons: containerAddons,
  ...NETWORK,
  ...SERVICES,
};

export const PROVIDER_RULES: Rules = {
  allowed: {
    visibility: ['public', 'private', 'public-and-private'],
    private_endpoint_type: ['vpe'],
  },
  conflicts: { iam_profile_id: ['iam_profile_name'] },
  requires: {
    iam_profile_name: ['ibmcloud_account_id'],
    ibmcloud_account_id: ['iam_profile_name'],
  },
};
