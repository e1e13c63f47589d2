# yaml-language-server: $schema=../schema/cluster.schema.json
# Own keys for secrets and boot volumes, signed images, and certificates in Secrets Manager.
kind: ibm-roks
name: vault
region: us-south
openshiftVersion: '4.20'
resourceGroupId: 0123456789abcdef0123456789abcdef
vpcId: r006-11111111-2222-3333-4444-555555555555
subnets:
  main:
    - { id: 0717-aaaaaaaa-2222-3333-4444-555555555555, zone: us-south-1 }
    - { id: 0727-bbbbbbbb-2222-3333-4444-555555555555, zone: us-south-2 }
kms: &key
  instanceId: 11111111-aaaa-4bbb-8ccc-000000000001
  keyId: 22222222-aaaa-4bbb-8ccc-000000000002
kmsAuthorization: key-protect
workerPools:
  - { name: default, flavor: bx2.4x16, workersPerZone: 1, subnets: main, bootVolumeKms: *key }
  - name: payments
    flavor: bx2.4x16
    workersPerZone: 1
    subnets: main
    bootVolumeKms: # a key in another account, whose owner authorizes its use
      instanceId: 33333333-aaaa-4bbb-8ccc-000000000003
      keyId: 44444444-aaaa-4bbb-8ccc-000000000004
      accountId: fedcba9876543210fedcba9876543210
imageSecurityEnforcement: true
secretsManager:
  crn: 'crn:v1:bluemix:public:secrets-manager:us-south:a/abcdef0123456789abcdef0123456789:55555555-aaaa-4bbb-8ccc-000000000005::'
tags: ['env:production']
accessTags: ['team:payments']
