# yaml-language-server: $schema=../../../schema/shared.schema.json
extends: state.yaml
kind: azure-upi
openshiftVersion: 4.20.2
installConfig:
  baseDomain: example.com
  platform:
    azure:
      region: westeurope
      baseDomainResourceGroupName: dns-rg
      userTags: { owner: shop }
  controlPlane:
    platform:
      azure: { zones: ['1', '2', '3'] }
  compute:
    - name: worker
      replicas: 3
      platform:
        azure: { type: Standard_D4as_v5, zones: ['1', '2', '3'] }
