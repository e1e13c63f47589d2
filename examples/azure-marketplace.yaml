# yaml-language-server: $schema=../schema/cluster.schema.json
# From 4.21 machines boot from a free marketplace image, so nothing is copied. This one is arm64.
kind: azure-upi
openshiftVersion: 4.21.0
installConfig:
  baseDomain: example.com
  metadata: { name: market }
  controlPlane: { architecture: arm64 }
  compute:
    - { name: worker, architecture: arm64 }
  platform:
    azure: { region: centralus, baseDomainResourceGroupName: dns-rg }
