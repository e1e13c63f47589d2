# yaml-language-server: $schema=../../../schema/shared.schema.json
extends: state.yaml
kind: ibm-roks
region: eu-de
openshiftVersion: '4.20'
createVpc: true
subnets:
  main:
    - { zone: eu-de-1, cidr: 10.10.1.0/24 }
    - { zone: eu-de-2, cidr: 10.10.2.0/24 }
    - { zone: eu-de-3, cidr: 10.10.3.0/24 }
workerPools:
  - { name: default, flavor: bx2.4x16, workersPerZone: 1, subnets: main }
  - { name: batch, flavor: bx2.8x32, workersPerZone: 1, subnets: main }
tags: ['owner:shop']
