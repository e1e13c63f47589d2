/** What a provider does when an attribute is edited. */
export type Effect = 'none' | 'update' | 'replace';

interface Rules {
  /** All other attributes are updated in place. */
  readonly replacing?: readonly string[];
  /** All other attributes count as replacing, so that an unlisted one is never missed. */
  readonly updated?: readonly string[];
  /** Read only at creation. */
  readonly ignored?: readonly string[];
}

const DNS_RECORD: Rules = { updated: ['ttl', 'record', 'records'] };

export const PROVIDER_RULES: Readonly<Record<string, Rules>> = {
  terraform_data: { replacing: ['triggers_replace'] },
  aws_ec2_tag: { updated: ['value'] },

  ibm_cbr_rule: { replacing: [] },
  ibm_container_addons: { replacing: ['resource_group_id'] },
  ibm_container_ingress_instance: { replacing: ['cluster', 'instance_crn'] },
  ibm_container_vpc_cluster: {
    replacing: [
      'name',
      'network_plugin',
      'pod_subnet',
      'resource_group_id',
      'service_subnet',
      'vpc_id',
    ],
    ignored: ['cos_instance_crn', 'wait_till'],
  },
  ibm_container_vpc_worker_pool: {
    replacing: [
      'cluster',
      'flavor',
      'host_pool_id',
      'resource_group_id',
      'secondary_storage',
      'vpc_id',
      'worker_pool_name',
    ],
  },
  ibm_iam_authorization_policy: { updated: ['roles', 'description'] },
  ibm_is_public_gateway: { replacing: ['resource_group', 'vpc', 'zone'] },
  ibm_is_subnet: { updated: ['name', 'access_tags', 'public_gateway'] },
  ibm_is_vpc: { replacing: ['address_prefix_management', 'classic_access', 'resource_group'] },
  ibm_is_vpc_address_prefix: { replacing: ['cidr', 'vpc', 'zone'] },
  ibm_resource_instance: { replacing: ['location', 'resource_group_id', 'service'] },
  ibm_resource_tag: { replacing: [] },

  azurerm_dns_cname_record: DNS_RECORD,
  azurerm_private_dns_a_record: DNS_RECORD,
  azurerm_private_dns_aaaa_record: DNS_RECORD,
  azurerm_lb_outbound_rule: { replacing: ['name', 'loadbalancer_id'] },
  azurerm_lb_probe: { replacing: ['name', 'loadbalancer_id'] },
  azurerm_lb_rule: { replacing: ['name', 'loadbalancer_id'] },
  azurerm_linux_virtual_machine: { updated: ['boot_diagnostics', 'identity', 'size'] },
  azurerm_network_interface: { updated: ['accelerated_networking_enabled', 'ip_configuration'] },
  azurerm_network_security_rule: {
    replacing: ['name', 'network_security_group_name', 'resource_group_name'],
  },
  azurerm_public_ip: { updated: ['domain_name_label', 'idle_timeout_in_minutes'] },
  azurerm_storage_account: { updated: ['min_tls_version', 'shared_access_key_enabled'] },
  azurerm_subnet: { updated: ['address_prefixes', 'service_endpoints'] },
  azurerm_virtual_network: { updated: ['address_space'] },
};

export function effectOf(type: string, attribute: string): Effect {
  if (attribute === 'count' || attribute === 'for_each') return 'replace';
  if (attribute === 'tags' || attribute === 'timeouts') return 'update';
  const { replacing, updated = [], ignored = [] } = PROVIDER_RULES[type] ?? {};
  if (ignored.includes(attribute)) return 'none';
  const replaces = replacing ? replacing.includes(attribute) : !updated.includes(attribute);
  return replaces ? 'replace' : 'update';
}
