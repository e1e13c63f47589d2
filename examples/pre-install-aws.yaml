# Tags the subnets, hosted zone and IAM role that a cluster on AWS shares, and gives metadata.json.
kind: pre-install
infraID: demo-x7k2p
clusterID: 12345678-1234-4234-8234-123456789abc
installConfig:
  baseDomain: example.com
  metadata: { name: demo }
  credentialsMode: Manual
  compute:
    - name: worker
      platform:
        aws: { iamRole: shared-workers }
  platform:
    aws:
      region: us-east-1
      vpc:
        subnets:
          - id: subnet-0123456789abcdef0
          - id: subnet-0123456789abcdef1
      hostedZone: Z0123456789ABCDEF
      hostedZoneRole: arn:aws:iam::210987654321:role/dns # the zone lies in another account
