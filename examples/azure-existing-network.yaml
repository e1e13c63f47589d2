# yaml-language-server: $schema=../schema/cluster.schema.json
# A public cluster in existing subnets, which get the cluster's security group.
kind: azure-upi
openshiftVersion: 4.20.2
subnetSecurityGroup: attach
installConfig:
  baseDomain: example.com
  metadata: { name: guest }
  platform:
    azure:
      region: centralus
      baseDomainResourceGroupName: dns-rg
      networkResourceGroupName: network-rg
      virtualNetwork: shared-vnet
      controlPlaneSubnet: cp-subnet
      computeSubnet: app-subnet
