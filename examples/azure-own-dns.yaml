# yaml-language-server: $schema=../schema/cluster.schema.json
# A compact cluster, whose three masters also run the workloads, with DNS outside Azure.
# Before the deploy, point api and api-int.small.example.com to internalApiAddress.
kind: azure-upi
openshiftVersion: 4.20.2
internalApiAddress: 10.0.0.100
installConfig:
  baseDomain: example.com
  metadata: { name: small }
  compute:
    - { name: worker, replicas: 0 }
  platform:
    azure: { region: centralus, userProvisionedDNS: Enabled }
