import { parseCIDR } from 'ipaddr.js';
import { ApiError } from '../cloud/model';
import type { Context, ResourceData } from '../plugin/resource';
import { ACCESS_TAG, TAG, VPC_NAME } from './patterns';
import { storedResource } from './stored';

const NAMED_AND_TAGGED = { name: VPC_NAME, tags: TAG, access_tags: ACCESS_TAG };

function refuse(code: string, description: string): never {
  throw new ApiError(400, code, description);
}

/** Checks what all parts of a VPC must satisfy, and decides what they have in common. */
function vpcPart(type: string, data: ResourceData, { cloud, region }: Context) {
  const { name, vpc, zone } = data.values;
  if (vpc && !cloud.find('ibm_is_vpc', data.text('vpc'))) refuse('vpc_not_found', `No VPC ${vpc}.`);
  if (zone && !data.text('zone').startsWith(`${region}-`)) {
    refuse('zone_not_found', `No zone ${zone} in ${region}.`);
  }
  if (cloud.all(type).some((other) => other.name === name && other.vpc === vpc)) {
    refuse('validation_unique_failed', `The name ${name} is already in use.`);
  }
  const id = cloud.newId('r006-', 41);
  const crn = cloud.crn('is', region, '', `${type.slice('ibm_is_'.length)}:${id}`);
  return { id, crn, status: 'available', resource_group: cloud.groups[0]!.id };
}

function contains(outer: string, inner: string) {
  const [[network, bits], [address, innerBits]] = [parseCIDR(outer), parseCIDR(inner)];
  return innerBits >= bits && address.match(network, bits);
}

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
  decide: (data, context) => ({
    ...vpcPart('ibm_is_vpc', data, context),
    default_security_group: context.cloud.newId('r006-', 41),
  }),
  usedBy: (id, { cloud }) =>
    cloud.stored.some(({ type, values }) => values.vpc === id && !type.endsWith('_prefix')),
});

const addressPrefix = storedResource('ibm_is_vpc_address_prefix', {
  rules: {
    replaces: ['cidr', 'vpc', 'zone'],
    defaults: { is_default: false },
    patterns: { name: VPC_NAME },
  },
  decide(data, context) {
    const { id } = vpcPart('ibm_is_vpc_address_prefix', data, context);
    return { id: `${data.text('vpc')}/${id}`, address_prefix: id };
  },
  usedBy(id, { cloud }) {
    const prefix = cloud.find('ibm_is_vpc_address_prefix', id)!;
    return cloud
      .all('ibm_is_subnet')
      .some((s) => s.vpc === prefix.vpc && contains(`${prefix.cidr}`, `${s.ipv4_cidr_block}`));
  },
});

const subnet = storedResource('ibm_is_subnet', {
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
  decide(data, context) {
    const { cloud } = context;
    const common = vpcPart('ibm_is_subnet', data, context);
    const zoneNumber = Number(data.text('zone').at(-1));
    // What IBM gives a VPC in us-south; it stands for every region here.
    const automatic = `10.240.${(zoneNumber - 1) * 64}.0/18`;
    const prefixes = cloud
      .all('ibm_is_vpc_address_prefix')
      .filter(({ vpc, zone }) => vpc === data.values.vpc && zone === data.values.zone)
      .map(({ cidr }) => cidr as string);
    const owner = cloud.find('ibm_is_vpc', data.text('vpc'))!;
    if (owner.address_prefix_management !== 'manual') prefixes.push(automatic);

    const bits = 32 - Math.log2(Number(data.values.total_ipv4_address_count));
    const cidr = data.text('ipv4_cidr_block') || `${prefixes[0]?.split('/')[0]}/${bits}`;
    if (!prefixes.some((prefix) => contains(prefix, cidr))) {
      refuse('subnet_not_in_address_prefix', `${cidr} is in no address prefix of its zone.`);
    }
    const size = 2 ** (32 - parseCIDR(cidr)[1]);
    return {
      ...common,
      ipv4_cidr_block: cidr,
      total_ipv4_address_count: size,
      available_ipv4_address_count: size - 5,
    };
  },
  usedBy: (id, { cloud }) =>
    cloud.clusters.some(({ pools }) => pools.some((p) => Object.values(p.zones).includes(id))) ||
    cloud
      .all('ibm_is_virtual_endpoint_gateway')
      .some(({ vpc }) => vpc === cloud.find('ibm_is_subnet', id)!.vpc),
});

const publicGateway = storedResource('ibm_is_public_gateway', {
  rules: {
    replaces: ['vpc', 'zone', 'resource_group'],
    appliedOnce: ['floating_ip'],
    patterns: NAMED_AND_TAGGED,
  },
  decide: (data, context) => vpcPart('ibm_is_public_gateway', data, context),
  usedBy: (id, { cloud }) => cloud.all('ibm_is_subnet').some((s) => s.public_gateway === id),
});

export const NETWORK = {
  ibm_is_vpc: vpc,
  ibm_is_vpc_address_prefix: addressPrefix,
  ibm_is_subnet: subnet,
  ibm_is_public_gateway: publicGateway,
};
