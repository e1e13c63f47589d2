cluster_name                          = "mill"
base_domain                           = "example.com"
openshift_version                     = "4.18.5"
azure_region                          = "usgovvirginia"
azure_environment                     = "usgovernment"
azure_base_domain_resource_group_name = "dns-rg"
azure_resource_group_name             = "mill-rg"
azure_extra_tags                      = { "cost centre" = "4711", owner = "$${team}" }

azure_subscription_id = "11111111-2222-4333-8444-555555555555"
azure_tenant_id       = "not-a-real-tenant"
azure_client_id       = "not-a-real-client"
azure_client_secret   = "not-a-real-secret"

worker_count                    = 6
infra_count                     = 2
azure_master_availability_zones = [1]
azure_master_vm_type            = "Standard_D16s_v3"
azure_worker_root_volume_size   = 256

machine_v4_cidrs                      = ["10.8.0.0/20"]
openshift_cluster_network_host_prefix = 24

azure_preexisting_network           = true
azure_network_resource_group_name   = "network-rg"
azure_virtual_network               = "hub"
azure_control_plane_subnet          = "masters"
azure_compute_subnet                = "workers"
azure_private                       = true
azure_outbound_user_defined_routing = true
openshift_byo_dns                   = true

airgapped = {
  enabled    = true
  repository = "mirror.example.com:5000/ocp4"
}

proxy_config = {
  enabled    = true
  httpProxy  = "http://not-a-real-user:p@ss/word@proxy.example.com:3128"
  httpsProxy = "http://proxy.example.com:3128"
  noProxy    = ".example.com,10.0.0.0/8"
}
