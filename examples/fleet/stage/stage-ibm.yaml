# yaml-language-server: $schema=../../../schema/cluster.schema.json
extends: ../_shared/ibm.yaml
name: shop-stage
