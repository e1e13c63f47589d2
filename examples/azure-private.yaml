# yaml-language-server: $schema=../schema/cluster.schema.json
# A private cluster in an existing group and network, leaving through the network's own routes.
# It has no public address. Deploy it from a machine that can reach the network.
kind: azure-upi
openshiftVersion: 4.20.2
# credentialsResourceGroupName: cluster-secrets-rg # if the deployer may not create a second group
installConfig:
  baseDomain: example.com
  metadata: { name: inner }
  publish: Internal
  networking:
    machineNetwork: [{ cidr: 10.0.0.0/16 }]
  platform:
    azure:
      region: centralus
      resourceGroupName: cluster-rg
      networkResourceGroupName: network-rg
      virtualNetwork: shared-vnet
      controlPlaneSubnet: cp-subnet
      computeSubnet: app-subnet
      outboundType: UserDefinedRouting
