import { GROUP_ID, SUBNETS, VPC_ID } from './catalogue';
import type { Cloud } from './cloud';
import { createCluster, type ClusterRequest } from './clusters';
import type { PoolRequest } from './pools';

export const POOL: PoolRequest = {
  name: 'default',
  flavor: 'bx2.4x16',
  workersPerZone: 1,
  zones: Object.fromEntries(SUBNETS.slice(0, 2).map(({ zone, id }) => [zone, id])),
  labels: {},
  operatingSystem: 'RHCOS',
  securityGroups: [],
};

/** A ready cluster called demo with two workers, made without Terraform. */
export async function runningCluster(cloud: Cloud, request: Partial<ClusterRequest> = {}) {
  const cluster = await createCluster(
    cloud,
    {
      name: 'demo',
      version: '4.20_openshift',
      resourceGroupId: GROUP_ID,
      vpcId: VPC_ID,
      publicEndpoint: true,
      podSubnet: '',
      serviceSubnet: '',
      networkPlugin: '',
      outboundProtection: true,
      ...request,
    },
    structuredClone(POOL),
  );
  cloud.settle(cluster);
  return cluster;
}
