import { z } from 'zod';

const [text, flag, count] = [z.string(), z.boolean(), z.number()];
const [maybeText, maybeFlag] = [text.optional(), flag.optional()];
const secret = z.unknown().optional();

/** The inputs of terraform-openshift4-azure, with its defaults wherever ours are different. */
export const azureVariables = z.strictObject({
  cluster_name: maybeText,
  base_domain: maybeText,
  openshift_version: text.default('4.6.31'),
  azure_region: maybeText,
  azure_environment: maybeText,
  azure_config_version: maybeText,
  azure_base_domain_resource_group_name: maybeText,
  azure_resource_group_name: maybeText,
  azure_extra_tags: z.record(text, text).optional(),

  azure_subscription_id: maybeText,
  azure_tenant_id: secret,
  azure_client_id: secret,
  azure_client_secret: secret,
  openshift_pull_secret: secret,
  openshift_ssh_key: maybeText,
  openshift_additional_trust_bundle: maybeText,

  master_count: count.optional(),
  worker_count: count.optional(),
  infra_count: count.optional(),
  azure_master_availability_zones: z.array(text).default(['1', '2', '3']),
  azure_bootstrap_vm_type: text.default('Standard_D4s_v3'),
  azure_master_vm_type: text.default('Standard_D8s_v3'),
  azure_worker_vm_type: text.default('Standard_D8s_v3'),
  azure_infra_vm_type: maybeText,
  azure_master_root_volume_size: count.default(512),
  azure_master_root_volume_type: maybeText,
  azure_worker_root_volume_size: count.optional(),
  azure_infra_root_volume_size: count.optional(),

  machine_v4_cidrs: z.array(text).default(['10.0.0.0/16']),
  machine_v6_cidrs: z.array(text).default([]),
  openshift_cluster_network_cidr: text.default('10.128.0.0/14'),
  openshift_cluster_network_host_prefix: count.default(23),
  openshift_service_network_cidr: text.default('172.30.0.0/16'),
  use_ipv4: maybeFlag,
  use_ipv6: maybeFlag,
  azure_emulate_single_stack_ipv6: maybeFlag,

  azure_preexisting_network: maybeFlag,
  azure_network_resource_group_name: maybeText,
  azure_virtual_network: maybeText,
  azure_control_plane_subnet: maybeText,
  azure_compute_subnet: maybeText,

  azure_private: maybeFlag,
  azure_outbound_user_defined_routing: maybeFlag,
  openshift_byo_dns: maybeFlag,
  airgapped: z.strictObject({ enabled: maybeFlag, repository: text.default('') }).optional(),
  proxy_config: z
    .strictObject({
      enabled: flag,
      httpProxy: text,
      httpsProxy: text,
      noProxy: text,
      additionalTrustBundle: text,
    })
    .partial()
    .optional(),
});

export type Variables = z.output<typeof azureVariables>;
