import type { AzureUpiConfig } from '../../../../config/azure-upi';
import { existingNetwork } from '../../../../config/azure-upi/network';

/** Leaves out the groups and the network that only Terraform knows. The preflight checks those. */
export function withoutReferences(
  config: AzureUpiConfig,
  samples: readonly string[],
): AzureUpiConfig {
  const { installConfig } = config;
  const azure = { ...installConfig.platform.azure };
  const isSample = (name?: string): boolean => samples.some((sample) => name?.includes(sample));
  if (isSample(JSON.stringify(existingNetwork(azure)))) {
    delete azure.virtualNetwork;
    delete azure.networkResourceGroupName;
  }
  if (isSample(azure.resourceGroupName)) delete azure.resourceGroupName;
  if (isSample(azure.baseDomainResourceGroupName)) delete azure.baseDomainResourceGroupName;
  const privateDnsLinks = config.privateDnsLinks.filter((id) => !isSample(id));
  const workerPools = config.workerPools.map((pool) =>
    isSample(pool.subnet) ? { ...pool, subnet: undefined } : pool,
  );
  return {
    ...config,
    ...(isSample(config.credentialsResourceGroupName) && {
      credentialsResourceGroupName: undefined,
    }),
    privateDnsLinks,
    workerPools,
    installConfig: { ...installConfig, platform: { azure } },
  };
}
