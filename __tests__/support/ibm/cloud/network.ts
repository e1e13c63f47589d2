import { parseCIDR } from 'ipaddr.js';
import type { Cloud } from './cloud';
import { ApiError, type Attributes, type RecordRules } from './model';

export const TARGET = 'ibm_is_security_group_target';

function refuse(code: string, description: string): never {
  throw new ApiError(400, code, description);
}

export function notFound(what: string): never {
  throw new ApiError(404, 'not_found', `${what} not found`);
}

/** Checks what all parts of a VPC must satisfy, and decides what they have in common. */
function vpcPart(type: string, cloud: Cloud, { name, vpc, zone }: Attributes, region: string) {
  if (vpc && !cloud.find('ibm_is_vpc', `${vpc}`)) refuse('vpc_not_found', `No VPC ${vpc}.`);
  if (zone && !`${zone}`.startsWith(`${region}-`)) {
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

function addressesOf(cloud: Cloud, subnet: Attributes) {
  const zoneNumber = Number(`${subnet.zone}`.at(-1));
  // What IBM gives a VPC in us-south; it stands for every region here.
  const automatic = `10.240.${(zoneNumber - 1) * 64}.0/18`;
  const prefixes = cloud
    .all('ibm_is_vpc_address_prefix')
    .filter(({ vpc, zone }) => vpc === subnet.vpc && zone === subnet.zone)
    .map(({ cidr }) => cidr as string);
  const owner = cloud.find('ibm_is_vpc', `${subnet.vpc}`)!;
  if (owner.address_prefix_management !== 'manual') prefixes.push(automatic);

  const bits = 32 - Math.log2(Number(subnet.total_ipv4_address_count));
  const cidr = `${subnet.ipv4_cidr_block ?? `${prefixes[0]?.split('/')[0]}/${bits}`}`;
  if (!prefixes.some((prefix) => contains(prefix, cidr))) {
    refuse('subnet_not_in_address_prefix', `${cidr} is in no address prefix of its zone.`);
  }
  const size = 2 ** (32 - parseCIDR(cidr)[1]);
  return {
    ipv4_cidr_block: cidr,
    total_ipv4_address_count: size,
    available_ipv4_address_count: size - 5,
  };
}

export const NETWORK_RULES: Record<string, RecordRules> = {
  ibm_is_vpc: {
    decide: (cloud, ...request) => ({
      ...vpcPart('ibm_is_vpc', cloud, ...request),
      default_security_group: cloud.newId('r006-', 41),
    }),
    isUsed: (cloud, { id }) =>
      cloud.stored.some(({ type, values }) => values.vpc === id && !type.endsWith('_prefix')),
  },
  ibm_is_vpc_address_prefix: {
    decide(cloud, given, region) {
      const { id } = vpcPart('ibm_is_vpc_address_prefix', cloud, given, region);
      return { id: `${given.vpc}/${id}`, address_prefix: id };
    },
    isUsed: (cloud, { vpc, cidr }) =>
      cloud
        .all('ibm_is_subnet')
        .some((subnet) => subnet.vpc === vpc && contains(`${cidr}`, `${subnet.ipv4_cidr_block}`)),
  },
  ibm_is_subnet: {
    decide: (cloud, given, region) => ({
      ...vpcPart('ibm_is_subnet', cloud, given, region),
      ...addressesOf(cloud, given),
    }),
    isUsed: (cloud, { id, vpc }) =>
      cloud.clusters.some(({ pools }) =>
        pools.some(({ zones }) => Object.values(zones).includes(`${id}`)),
      ) || cloud.all('ibm_is_virtual_endpoint_gateway').some((gateway) => gateway.vpc === vpc),
  },
  ibm_is_public_gateway: {
    decide: (...request) => vpcPart('ibm_is_public_gateway', ...request),
    isUsed: (cloud, { id }) => cloud.all('ibm_is_subnet').some((s) => s.public_gateway === id),
  },
};

/** Without a gateway, detaches the present one. */
export function setGateway(cloud: Cloud, subnetId: string, gateway?: string) {
  const subnet = cloud.find('ibm_is_subnet', subnetId) ?? notFound('Subnet');
  return cloud.change(`gateway.${gateway ? 'attach' : 'detach'} ${subnet.name}`, () => {
    subnet.public_gateway = gateway ?? '';
  });
}

export function attachGroup(cloud: Cloud, group: string, target: string) {
  return cloud.change(`securityGroup.attach ${group} ${target}`, () => {
    if (!cloud.stored.some(({ id }) => id === target)) notFound('Target');
    cloud.remove(TARGET, `${group}/${target}`);
    cloud.store(TARGET, `${group}/${target}`, { security_group: group, target });
  });
}

export function detachGroup(cloud: Cloud, group: string, target: string) {
  return cloud.change(`securityGroup.detach ${group} ${target}`, () => {
    if (!cloud.find(TARGET, `${group}/${target}`)) notFound('Target');
    cloud.remove(TARGET, `${group}/${target}`);
  });
}

/** The load balancer or gateway behind an attachment, if there is one. */
export function findTarget(cloud: Cloud, attachment: string) {
  const { target } = cloud.find(TARGET, attachment) ?? {};
  const found = cloud.stored.find(({ id }) => id === target);
  const kind = found?.type === 'ibm_is_lb' ? 'load-balancer' : 'endpoint-gateway';
  return (
    found && {
      id: found.id,
      name: found.values.name,
      crn: cloud.crn('is', 'us-south', '', `${kind}:${found.id}`),
      resource_type: kind.replace('-', '_'),
    }
  );
}
