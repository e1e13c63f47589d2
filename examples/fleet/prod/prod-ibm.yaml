# yaml-language-server: $schema=../../../schema/cluster.schema.json
extends: ../_shared/ibm-prod.yaml
name: shop-prod
