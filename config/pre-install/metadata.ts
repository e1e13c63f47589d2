import type { InstallConfig, PreInstallConfig, PreInstallOn } from './schema';

function awsMetadata({ infraID, clusterID, installConfig }: PreInstallOn<'aws'>): object {
  const { region, serviceEndpoints, hostedZoneRole } = installConfig.platform.aws;
  return {
    region,
    serviceEndpoints: serviceEndpoints?.length ? serviceEndpoints : undefined,
    identifier: [
      { [`kubernetes.io/cluster/${infraID}`]: 'owned' },
      { openshiftClusterID: clusterID },
      { [`sigs.k8s.io/cluster-api-provider-aws/cluster/${infraID}`]: 'owned' },
    ],
    clusterDomain: `${installConfig.metadata?.name}.${installConfig.baseDomain?.replace(/\.$/, '')}`,
    hostedZoneRole: hostedZoneRole || undefined,
  };
}

function azureMetadata({ installConfig: { platform } }: PreInstallOn<'azure'>): object {
  const { armEndpoint = '', cloudName, region } = platform.azure;
  const { resourceGroupName = '', baseDomainResourceGroupName = '' } = platform.azure;
  return { armEndpoint, cloudName, region, resourceGroupName, baseDomainResourceGroupName };
}

function customFeatureSet({ featureSet, featureGates = [] }: InstallConfig): object | null {
  if (featureSet !== 'CustomNoUpgrade') return null;
  const named = (value: RegExp): string[] | undefined => {
    const gates = featureGates.filter((gate) => value.test(gate));
    return gates.length > 0 ? gates.map((gate) => gate.replace(/=.*/, '')) : undefined;
  };
  return { enabled: named(/=[1t]/i), disabled: named(/=[0f]/i) };
}

/**
 * metadata.json as the installer writes it, key order included. There is none without a cluster
 * ID, or on IBM Cloud, where it holds values that only the cloud's API knows.
 */
export function metadataJson(config: PreInstallConfig): string | undefined {
  if (!config.clusterID || config.platform === 'ibmcloud') return undefined;
  const { clusterID, infraID, installConfig } = config;
  return JSON.stringify({
    clusterName: installConfig.metadata?.name,
    clusterID,
    infraID,
    [config.platform]: config.platform === 'aws' ? awsMetadata(config) : azureMetadata(config),
    featureSet: installConfig.featureSet ?? '',
    customFeatureSet: customFeatureSet(installConfig),
  });
}
