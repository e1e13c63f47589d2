# yaml-language-server: $schema=../../../schema/cluster.schema.json
extends: ../_shared/azure-prod.yaml
installConfig:
  metadata: { name: shop-prod }
