# yaml-language-server: $schema=../schema/cluster.schema.json
# Workers leave through a NAT gateway in each zone. Infra nodes run the router, registry and
# monitoring, and a folder of manifests is installed with the cluster.
kind: azure-upi
openshiftVersion: 4.20.2
infra: { replicas: 3, type: Standard_D8as_v5 }
extraManifests: azure-manifests
installConfig:
  baseDomain: example.com
  metadata: { name: busy }
  compute:
    - { name: worker, replicas: 6 }
  platform:
    azure:
      region: centralus
      baseDomainResourceGroupName: dns-rg
      outboundType: NATGatewayMultiZone
