# yaml-language-server: $schema=../schema/cluster.schema.json
# Every pool autoscaled, with a tuned autoscaler and a GPU pool in one zone.
kind: ibm-roks
name: elastic
region: us-south
openshiftVersion: default
resourceGroupId: 0123456789abcdef0123456789abcdef
vpcId: r006-11111111-2222-3333-4444-555555555555
subnets:
  main:
    - { id: 0717-aaaaaaaa-2222-3333-4444-555555555555, zone: us-south-1 }
    - { id: 0727-bbbbbbbb-2222-3333-4444-555555555555, zone: us-south-2 }
workerPools:
  - name: default
    flavor: bx2.8x32
    workersPerZone: 2
    subnets: main
    autoscaling: { min: 2, max: 4 }
  - name: gpu
    flavor: gx3.16x80.l4
    workersPerZone: 1
    subnets: [{ id: 0717-aaaaaaaa-2222-3333-4444-555555555555, zone: us-south-1 }]
    secondaryStorage: 300gb.5iops-tier
    taints: [{ key: nvidia.com/gpu, effect: NoSchedule }]
    autoscaling: { min: 0, max: 3 }
autoscaler:
  scanInterval: 30s
  scaleDownUnneededTime: 20m
  skipNodesWithLocalStorage: false
