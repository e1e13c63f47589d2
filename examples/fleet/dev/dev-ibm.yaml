# yaml-language-server: $schema=../../../schema/cluster.schema.json
extends: [../_shared/ibm.yaml, ../_shared/dev.yaml]
name: shop-dev
subnets:
  main:
    - { zone: eu-de-1, cidr: 10.10.1.0/24 }
workerPools:
  - { name: default, workersPerZone: 2 }
  - { name: batch, remove: true }
