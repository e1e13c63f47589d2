# yaml-language-server: $schema=../schema/cluster.schema.json
# Trusted launch, encryption at host and with your own key, and identities that you made with ccoctl.
kind: azure-upi
openshiftVersion: 4.20.2
credentialManifests: ccoctl-output # from `ccoctl azure create-all`; keep it out of git
bootstrap:
  sshSourceRanges: [203.0.113.0/24]
installConfig:
  baseDomain: example.com
  metadata: { name: vault }
  credentialsMode: Manual
  controlPlane:
    platform:
      azure: { ultraSSDCapability: Enabled, osDisk: { diskSizeGB: 512 } }
  platform:
    azure:
      region: centralus
      baseDomainResourceGroupName: dns-rg
      resourceGroupName: vault # made by ccoctl, which gives the operators their roles there
      userTags: { team: platform }
      defaultMachinePlatform:
        zones: ['1', '2', '3']
        encryptionAtHost: true
        osDisk:
          diskEncryptionSet: { resourceGroup: keys-rg, name: openshift }
        settings:
          securityType: TrustedLaunch
          trustedLaunch:
            uefiSettings: { secureBoot: Enabled, virtualizedTrustedPlatformModule: Enabled }
