# Variables as release 3.14 of the module takes them.
ibmcloud_api_key  = "not-a-real-api-key"
cluster_name      = "shop"
region            = "us-south"
resource_group_id = "0123456789abcdef0123456789abcdef"
vpc_id            = "r006-11111111-2222-3333-4444-555555555555"
ocp_version       = "4.16"
tags              = ["shop", "cost:42"]
access_tags       = ["env:prod"]

vpc_subnets = {
  private = [
    { id = "0717-aaaaaaaa-2222-3333-4444-555555555555", zone = "us-south-1", cidr_block = "10.240.0.0/24" },
    { id = "0727-bbbbbbbb-2222-3333-4444-555555555555", zone = "us-south-2", cidr_block = "10.240.1.0/24" },
  ]
  edge = [
    { id = "0737-cccccccc-2222-3333-4444-555555555555", zone = "us-south-3", cidr_block = "10.240.2.0/24" },
  ]
}

worker_pools = [
  {
    pool_name        = "default"
    machine_type     = "bx2.4x16"
    workers_per_zone = 2
    subnet_prefix    = "private"
    labels           = { tier = "web" }
  },
  {
    pool_name         = "batch"
    machine_type      = "bx2.16x64"
    workers_per_zone  = 1
    subnet_prefix     = "private"
    resource_group_id = "0123456789abcdef0123456789abcdef"
    enableAutoscaling = true
    minSize           = 1
    maxSize           = 5
    boot_volume_encryption_kms_config = {
      crk             = "boot-key"
      kms_instance_id = "key-service"
    }
  },
]

worker_pools_taints = {
  all     = [{ key = "shop", value = "true", effect = "PreferNoSchedule" }]
  default = []
  batch   = [{ key = "batch", value = "true", effect = "NoSchedule" }]
}

kms_config = { crk_id = "secrets-key", instance_id = "key-service" }
addons     = { cluster-autoscaler = "1.2.3", debug-tool = null }
