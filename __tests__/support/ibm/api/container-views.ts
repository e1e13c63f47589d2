import type { Cloud } from '../cloud/cloud';
import { endpointsOf } from '../cloud/clusters';
import type { Cluster, Pool } from '../cloud/model';
import { allLabels, isReady } from '../cloud/pools';

const withBuild = (version: string) => `${version}_1550_openshift`;

export function clusterView(cluster: Cluster) {
  const endpoints = endpointsOf(cluster);
  return {
    id: cluster.id,
    name: cluster.name,
    crn: cluster.crn,
    type: 'openshift',
    offering: 'openshift',
    provider: 'vpc-gen2',
    region: cluster.region,
    state: cluster.state,
    createdDate: cluster.createdAt.toISOString().replace(/\.\d+Z$/, '+0000'),
    resourceGroup: cluster.resourceGroupId,
    vpcs: [cluster.vpcId],
    masterKubeVersion: cluster.pendingVersion
      ? `${withBuild(cluster.version)} --> ${withBuild(cluster.pendingVersion)} (pending)`
      : withBuild(cluster.version),
    masterURL: endpoints.master,
    podSubnet: cluster.podSubnet,
    serviceSubnet: cluster.serviceSubnet,
    networkPlugin: cluster.networkPlugin,
    workerCount: cluster.pools.flatMap(({ workers }) => workers).length,
    imageSecurityEnabled: cluster.imageSecurity,
    virtualPrivateEndpointURL: endpoints.vpe,
    serviceEndpoints: {
      publicServiceEndpointEnabled: cluster.publicEndpoint,
      publicServiceEndpointURL: endpoints.public,
      privateServiceEndpointEnabled: true,
      privateServiceEndpointURL: endpoints.private,
    },
    ingress: {
      hostname: cluster.ingressHostname,
      secretName: cluster.ingressHostname.split('.')[0],
    },
    features: { keyProtectEnabled: Boolean(cluster.kms) },
    lifecycle: {
      masterStatus: cluster.masterStatus,
      masterState: cluster.masterStatus === 'Ready' ? 'deployed' : 'deploying',
      masterHealth: cluster.masterStatus === 'Ready' ? 'normal' : '',
    },
  };
}

export function poolView(cluster: Cluster, pool: Pool) {
  return {
    id: pool.id,
    poolName: pool.name,
    flavor: pool.flavor,
    vpcID: cluster.vpcId,
    workerCount: pool.workersPerZone,
    labels: allLabels(pool),
    taints: Object.keys(pool.taints).length > 0 ? pool.taints : undefined,
    autoscaleEnabled: pool.autoscaled,
    // Recorded as true even with none of a pool's workers there.
    isBalanced: true,
    operatingSystem: pool.operatingSystem,
    openshiftLicense: pool.entitlement,
    secondaryStorageOption: pool.secondaryStorage ? { name: pool.secondaryStorage } : undefined,
    workerVolumeEncryption: pool.bootKey && {
      kmsInstanceID: pool.bootKey.instanceId,
      workerVolumeCRKID: pool.bootKey.keyId,
      kmsAccountID: pool.bootKey.accountId,
    },
    lifecycle: { actualState: 'active', desiredState: 'active' },
    zones: Object.entries(pool.zones).map(([id, subnet]) => ({
      id,
      workerCount: pool.workers.filter(({ zone }) => zone === id).length,
      autobalanceEnabled: !pool.isUnbalanced,
      subnets: [{ id: subnet, primary: true }],
    })),
  };
}

/** A poll that counts logs `pool.healthy <name>` when the last of a pool's slow workers is normal. */
export function pollWorkers(cloud: Cloud, cluster: Cluster, pool: Pool, counts: boolean) {
  const views = pool.workers.map((worker) => ({
    id: worker.id,
    poolID: pool.id,
    poolName: pool.name,
    flavor: pool.flavor,
    location: worker.zone,
    kubeVersion: {
      desired: withBuild(worker.version),
      actual: worker.state.startsWith('provision') ? '' : withBuild(worker.version),
      target: withBuild(cluster.version),
    },
    lifecycle: {
      actualState: worker.state,
      desiredState: 'deployed',
      actualOperatingSystem: worker.operatingSystem,
    },
    health: {
      state: isReady(worker) ? 'normal' : 'pending',
    },
  }));
  const slow = pool.workers.filter(({ pendingPolls }) => counts && pendingPolls > 0);
  for (const worker of slow) worker.pendingPolls -= 1;
  if (slow.length > 0 && slow.every(({ pendingPolls }) => pendingPolls === 0)) {
    cloud.events.push(`pool.healthy ${pool.name}`);
  }
  return views;
}
