# Machine manifests for a cluster in an existing VPC: assets pre-install-ibmcloud --out <folder>
kind: pre-install
infraID: demo-x7k2p
subnetZones:
  cp-red: eu-gb-1
  cp-green: eu-gb-2
  cp-blue: eu-gb-3
  apps-red: eu-gb-1
  apps-green: eu-gb-2
installConfig:
  baseDomain: example.com
  metadata: { name: demo }
  credentialsMode: Manual
  compute:
    - name: worker
      replicas: 5
      platform:
        ibmcloud:
          type: bx2-8x32
          zones: [eu-gb-1, eu-gb-2]
          dedicatedHosts: [{ name: host-red }, { name: host-green }]
  platform:
    ibmcloud:
      region: eu-gb
      resourceGroupName: demo-rg
      networkResourceGroupName: network-rg
      vpcName: shared-vpc
      controlPlaneSubnets: [cp-red, cp-green, cp-blue]
      computeSubnets: [apps-red, apps-green]
