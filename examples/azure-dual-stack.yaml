# yaml-language-server: $schema=../schema/cluster.schema.json
# The network, load balancers, masters and DNS get IPv6 too. Pods and Services stay IPv4.
kind: azure-upi
openshiftVersion: 4.20.2
installConfig:
  baseDomain: example.com
  metadata: { name: dual }
  networking:
    machineNetwork:
      - cidr: 10.0.0.0/16
      - cidr: fd00:10::/48
  platform:
    azure: { region: centralus, baseDomainResourceGroupName: dns-rg }
