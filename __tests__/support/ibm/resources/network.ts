import { setGateway } from '../cloud/network';
import type { Resource } from '../plugin/resource';
import { ACCESS_TAG, TAG, VPC_NAME } from './patterns';
import { storedResource } from './stored';

const NAMED_AND_TAGGED = { name: VPC_NAME, tags: TAG, access_tags: ACCESS_TAG };

const vpc = storedResource('ibm_is_vpc', {
  rules: {
    replaces: ['address_prefix_management', 'classic_access', 'resource_group'],
    appliedOnce: ['no_sg_acl_rules'],
    hides: { address_prefix_management: (before) => !before },
    defaults: { address_prefix_management: 'auto', classic_access: false, no_sg_acl_rules: false },
    keptBlocks: ['dns'],
    allowed: { address_prefix_management: ['auto', 'manual'] },
    patterns: {
      ...NAMED_AND_TAGGED,
      default_network_acl_name: VPC_NAME,
      default_routing_table_name: VPC_NAME,
      default_security_group_name: VPC_NAME,
    },
  },
  unread: ['address_prefix_management', 'no_sg_acl_rules'],
});

const addressPrefix = storedResource('ibm_is_vpc_address_prefix', {
  rules: {
    replaces: ['cidr', 'vpc', 'zone'],
    defaults: { is_default: false },
    patterns: { name: VPC_NAME },
  },
});

const storedSubnet = storedResource('ibm_is_subnet', {
  rules: {
    replaces: [
      ...['vpc', 'zone', 'resource_group', 'routing_table', 'routing_table_crn'],
      ...['ip_version', 'ipv4_cidr_block', 'total_ipv4_address_count'],
    ],
    defaults: { ip_version: 'ipv4' },
    allowed: { ip_version: ['ipv4', 'ipv6'] },
    patterns: NAMED_AND_TAGGED,
    conflicts: {
      ipv4_cidr_block: ['total_ipv4_address_count'],
      routing_table: ['routing_table_crn'],
    },
  },
});

const subnet: Resource = {
  ...storedSubnet,
  // The gateway goes first, even from a subnet that workers keep from being deleted.
  async delete(data, context) {
    if (context.cloud.find('ibm_is_subnet', data.id)?.public_gateway) {
      await setGateway(context.cloud, data.id);
    }
    await storedSubnet.delete(data, context);
  },
};

const publicGateway = storedResource('ibm_is_public_gateway', {
  rules: {
    replaces: ['vpc', 'zone', 'resource_group'],
    appliedOnce: ['floating_ip'],
    patterns: NAMED_AND_TAGGED,
  },
  editsAccessTagsFrom: 'tags',
});

export const NETWORK = {
  ibm_is_vpc: vpc,
  ibm_is_vpc_address_prefix: addressPrefix,
  ibm_is_subnet: subnet,
  ibm_is_public_gateway: publicGateway,
};
