# yaml-language-server: $schema=../schema/cluster.schema.json
# A private production cluster in a spoke. Its traffic leaves through the hub's firewall, and its
# names are resolved by the hub's DNS servers. Deploy it from a machine that can reach the spoke.
kind: azure-upi
openshiftVersion: 4.20.2
# The hub's DNS servers see the cluster's private zone only if their network is linked to it.
privateDnsLinks:
  - /subscriptions/99999999-9999-4999-8999-999999999999/resourceGroups/hub-rg/providers/Microsoft.Network/virtualNetworks/hub
infra: { replicas: 3 }
tags: { environment: production }
installConfig:
  baseDomain: example.com
  metadata: { name: shop }
  publish: Internal
  controlPlane:
    platform:
      azure: { zones: ['1', '2', '3'] }
  compute:
    - name: worker
      replicas: 6
      platform:
        azure: { zones: ['1', '2', '3'] }
  networking:
    machineNetwork: [{ cidr: 10.0.0.0/16 }]
  platform:
    azure:
      region: centralus
      networkResourceGroupName: network-rg
      virtualNetwork: shared-vnet
      controlPlaneSubnet: cp-subnet
      computeSubnet: app-subnet
      outboundType: UserDefinedRouting
