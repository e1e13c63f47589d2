# yaml-language-server: $schema=../schema/cluster.schema.json
# Workers that scale, a GPU pool on spot VMs that scales from zero, and a fixed pool for databases.
kind: azure-upi
openshiftVersion: 4.21.0
installConfig:
  baseDomain: example.com
  metadata: { name: pools }
  compute:
    - name: worker
      replicas: 3
  platform:
    azure: { region: centralus, baseDomainResourceGroupName: dns-rg }
workerPools:
  - name: worker # compute[0], for what an install-config cannot say
    autoscaling: { min: 1, max: 3 } # per zone
  - name: gpu
    type: Standard_NC8as_T4_v3
    zones: ['1', '2']
    spot: true
    autoscaling: { min: 0, max: 4 }
    labels:
      team: ml
      cluster-api/accelerator: nvidia-t4 # has the autoscaler wait for a new node's GPU driver
    taints: [{ key: nvidia.com/gpu, value: 'true', effect: NoSchedule }]
  - name: data
    type: Standard_E8s_v5
    replicas: 3 # in all, spread over the zones
    diskSizeGB: 256
    labels: { workload: database }
