import { TerraformOutput } from 'cdktf';
import type { Construct } from 'constructs';
import type { AzureUpiConfig } from '../config/azure-upi/schema';
import { AzureUpiCluster } from '../constructs/azure/cluster';
import { ClusterProvider } from '../constructs/azure/provider';
import { OWN_CLUSTER } from '../constructs/core/declarations';
import { ClusterStack, type ClusterStackProps } from './cluster-stack';

/** A self-managed OpenShift cluster on Azure, with a state and outputs of its own. */
export class AzureUpiStack extends ClusterStack {
  readonly cluster: AzureUpiCluster;

  constructor(
    scope: Construct,
    id: string,
    { config, backend }: ClusterStackProps<AzureUpiConfig>,
  ) {
    super(scope, id, backend);
    const { cloudName } = config.installConfig.platform.azure;
    new ClusterProvider(this, 'azurerm', { cloudName, subscriptionId: config.subscriptionId });
    const cluster = (this.cluster = new AzureUpiCluster(this, OWN_CLUSTER, { config }));

    const outputs = {
      infra_id: cluster.infraID,
      resource_group: cluster.group.name,
      api_url: cluster.apiUrl,
      console_url: cluster.consoleUrl,
      oidc_issuer: cluster.issuerUrl,
      internal_api_address: cluster.addresses.internalApi,
      public_api_address: cluster.addresses.publicApi,
      dns_records: cluster.dnsRecords,
      ports_to_open: cluster.portsToOpen,
    };
    for (const [name, value] of Object.entries(outputs)) {
      if (value?.length) new TerraformOutput(this, name, { value });
    }
  }
}
