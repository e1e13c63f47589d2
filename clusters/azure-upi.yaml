# yaml-language-server: $schema=../schema/cluster.schema.json
# A public OpenShift cluster on Azure. See docs/azure-upi.md.
# Before the deploy, set the ARM_* credentials and OPENSHIFT_PULL_SECRET.
kind: azure-upi
openshiftVersion: 4.20.2

# OpenShift's own install-config.yaml, inline or as the path of a file.
installConfig:
  baseDomain: example.com # a public zone in Azure DNS
  metadata:
    name: demo
  platform:
    azure:
      region: centralus
      baseDomainResourceGroupName: dns-rg # the group of that zone
  controlPlane:
    platform:
      azure: { type: Standard_D8as_v5, zones: ['1', '2', '3'] }
  compute:
    - name: worker
      replicas: 3
      platform:
        azure: { type: Standard_D4as_v5, zones: ['1', '2', '3'] }
  # sshKey: ssh-ed25519 AAAA…   # otherwise one is generated: npm run ssh-key -- azure-upi

# The state is in state/azure-upi.tfstate. For a team, keep it in Azure:
# backend:
#   type: azurerm
#   storageAccountName: examplestate
#   containerName: tfstate
#   key: azure-upi.tfstate
#   useAzureadAuth: true
