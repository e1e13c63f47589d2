# Tags the existing resource group and network of a cluster on Azure, and gives metadata.json.
kind: pre-install
infraID: demo-x7k2p
clusterID: 12345678-1234-4234-8234-123456789abc
installConfig:
  baseDomain: example.com
  metadata: { name: demo }
  platform:
    azure:
      region: centralus
      resourceGroupName: demo-rg # must be empty: openshift-install destroy cluster deletes it
      baseDomainResourceGroupName: dns-rg
      networkResourceGroupName: network-rg
      virtualNetwork: shared-vnet
      controlPlaneSubnet: control-plane
      computeSubnet: compute
