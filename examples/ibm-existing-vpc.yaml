# yaml-language-server: $schema=../schema/cluster.schema.json
# A cluster in an existing VPC, with a second pool for batch work that scales by itself.
kind: ibm-roks
name: demo
region: us-south
openshiftVersion: '4.20'
resourceGroupId: 0123456789abcdef0123456789abcdef
vpcId: r006-11111111-2222-3333-4444-555555555555
subnets:
  main:
    - { id: 0717-aaaaaaaa-2222-3333-4444-555555555555, zone: us-south-1 }
    - { id: 0727-bbbbbbbb-2222-3333-4444-555555555555, zone: us-south-2 }
workerPools:
  - { name: default, flavor: bx2.4x16, workersPerZone: 2, subnets: main }
  - name: batch
    flavor: bx2.16x64
    workersPerZone: 1
    subnets: main
    labels: { team: data }
    taints: [{ key: batch, value: 'true', effect: NoSchedule }]
    autoscaling: { min: 1, max: 5 } # brings the autoscaler add-on with it
