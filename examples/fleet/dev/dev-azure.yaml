# yaml-language-server: $schema=../../../schema/cluster.schema.json
extends: [../_shared/azure.yaml, ../_shared/dev.yaml]
installConfig:
  metadata: { name: shop-dev }
  platform:
    azure: { region: swedencentral }
  compute:
    - { name: worker, replicas: 2 }
