# yaml-language-server: $schema=../schema/cluster.schema.json
# Storage add-ons, an existing COS instance for the registry, and a Cloud Pak licence.
kind: ibm-roks
name: storage
region: us-south
openshiftVersion: '4.20'
resourceGroupId: 0123456789abcdef0123456789abcdef
vpcId: r006-11111111-2222-3333-4444-555555555555
subnets:
  main:
    - { id: 0717-aaaaaaaa-2222-3333-4444-555555555555, zone: us-south-1 }
    - { id: 0727-bbbbbbbb-2222-3333-4444-555555555555, zone: us-south-2 }
entitlement: cloud_pak
workerPools:
  - { name: default, flavor: bx2.16x64, workersPerZone: 2, subnets: main }
registryStorage:
  cos: existing
  crn: 'crn:v1:bluemix:public:cloud-object-storage:global:a/abcdef0123456789abcdef0123456789:66666666-aaaa-4bbb-8ccc-000000000006::'
addons:
  - name: vpc-file-csi-driver
  - name: openshift-data-foundation
    version: 4.20.0
    parameters: { odfDeploy: true, osdSize: 512Gi }
removeUnlistedAddons: true
