# yaml-language-server: $schema=../../../schema/shared.schema.json
extends: ibm.yaml
publicEndpoint: false
workerPools:
  - { name: default, flavor: bx2.8x32, workersPerZone: 2 }
