// An app of your own: the clusters of the YAML files, and a resource wired to each one on Azure.
import { PrivateDnsARecord } from '@cdktf/provider-azurerm/lib/private-dns-a-record';
import { PublicIp } from '@cdktf/provider-azurerm/lib/public-ip';
import { App } from 'cdktf';
import { addCluster, AzureUpiStack, loadClusters, selection } from 'openshift-cdktf';

const app = new App();

for (const file of loadClusters(selection())) {
  const stack = addCluster(app, file);
  if (!(stack instanceof AzureUpiStack)) continue;
  const { group, infraID, zone } = stack.cluster;

  // A fixed address for a Service of type LoadBalancer, and a name for it inside the network.
  const address = new PublicIp(stack, 'shop_address', {
    name: `${infraID}-shop`,
    resourceGroupName: group.name,
    location: group.location,
    allocationMethod: 'Static',
  });
  if (!zone) continue;
  new PrivateDnsARecord(stack, 'shop_name', {
    name: 'shop',
    resourceGroupName: group.name,
    zoneName: zone.name,
    ttl: 300,
    records: [address.ipAddress],
    dependsOn: [stack.cluster],
  });
}

app.synth();
