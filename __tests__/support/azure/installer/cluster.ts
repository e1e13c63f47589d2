import { subnetNames, type Credentials, type InstallConfig } from './install-config';
import type { Run } from './run';
import type { Secrets } from './secrets';

export interface ClusterID {
  readonly UUID: string;
  readonly InfraID: string;
}

/** Everything that the manifests are made from, with the default names filled in. */
export function describeCluster(
  run: Run,
  config: InstallConfig,
  { InfraID: id }: ClusterID,
  credentials: Credentials,
  secrets: Secrets,
) {
  const { azure } = config.platform;
  const group = azure.resourceGroupName || `${id}-rg`;
  const { master = `${id}-master-subnet`, worker = `${id}-worker-subnet` } = subnetNames(config);
  return {
    id,
    config,
    azure,
    credentials,
    secrets,
    group,
    minor: run.minor,
    catalog: run.azure.catalog,
    domain: `${config.metadata.name}.${config.baseDomain}`,
    cloudName: azure.cloudName ?? 'AzurePublicCloud',
    networkGroup: azure.networkResourceGroupName || group,
    vnet: azure.virtualNetwork || `${id}-vnet`,
    subnets: { master, worker },
  };
}

export type Cluster = ReturnType<typeof describeCluster>;
