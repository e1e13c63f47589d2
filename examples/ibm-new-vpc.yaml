# yaml-language-server: $schema=../schema/cluster.schema.json
# A cluster with its own VPC, on the newest version, whose workers may reach the internet.
kind: ibm-roks
name: sandbox
region: us-south
openshiftVersion: latest
resourceGroup: platform
createVpc: true
subnets:
  main:
    - { zone: us-south-1, cidr: 10.10.1.0/24 }
    - { zone: us-south-2, cidr: 10.10.2.0/24 }
outboundTrafficProtection: false
workerPools:
  - { name: default, flavor: bx2.4x16, workersPerZone: 1, subnets: main }
tags: ['env:sandbox']
forceDeleteStorage: true
deletionProtection: false
