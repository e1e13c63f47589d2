# yaml-language-server: $schema=../schema/cluster.schema.json
# Red Hat OpenShift on IBM Cloud, in a VPC of its own. It deploys with only an API key:
#   export IC_API_KEY=…
#   npx cdktf deploy ibm-roks
# For the options, see docs/ibm-roks.md.
kind: ibm-roks
name: demo
region: us-south
openshiftVersion: default # or latest, or a number such as "4.20"
# resourceGroup: platform # otherwise the account's default group

# For an existing VPC, give vpcId instead, and each subnet's id instead of its cidr.
createVpc: true
subnets:
  main:
    - { zone: us-south-1, cidr: 10.10.1.0/24 }
    - { zone: us-south-2, cidr: 10.10.2.0/24 }
    - { zone: us-south-3, cidr: 10.10.3.0/24 }

workerPools:
  - { name: default, flavor: bx2.4x16, workersPerZone: 1, subnets: main }

# Set this to false before `cdktf destroy`.
deletionProtection: true
