# yaml-language-server: $schema=../schema/cluster.schema.json
# The smallest file: a public cluster with three masters and three workers.
kind: azure-upi
openshiftVersion: 4.20.2
installConfig:
  baseDomain: example.com
  metadata: { name: demo }
  platform:
    azure: { region: centralus, baseDomainResourceGroupName: dns-rg }
