# yaml-language-server: $schema=../schema/cluster.schema.json
# A private cluster in the US Government cloud. For China, set cloudName: AzureChinaCloud.
kind: azure-upi
openshiftVersion: 4.20.2
tags: { programme: records office }
installConfig:
  baseDomain: example.com
  metadata: { name: agency }
  publish: Internal
  platform:
    azure: { region: usgovvirginia, cloudName: AzureUSGovernmentCloud }
