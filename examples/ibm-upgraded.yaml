# yaml-language-server: $schema=../schema/cluster.schema.json
# A cluster some way into its life: upgraded, patched, and moved off its default pool.
kind: ibm-roks
name: veteran
region: us-south
openshiftVersion: '4.21'
resourceGroupId: 0123456789abcdef0123456789abcdef
vpcId: r006-11111111-2222-3333-4444-555555555555
subnets:
  main:
    - { id: 0717-aaaaaaaa-2222-3333-4444-555555555555, zone: us-south-1 }
    - { id: 0727-bbbbbbbb-2222-3333-4444-555555555555, zone: us-south-2 }
updateWorkers: true
patchVersion: 2026-09 # any new value rolls out IBM's newest patch
workerPools:
  - { name: general, flavor: bx2.8x32, workersPerZone: 2, subnets: main }
taints: [{ key: example.com/dedicated, value: platform, effect: PreferNoSchedule }]
registryStorage: { name: veteran-registry }
timeouts: { workers: 3h }
