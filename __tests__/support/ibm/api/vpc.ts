import type { Cloud } from '../cloud/cloud';
import { ApiError, type Attributes, type Cluster } from '../cloud/model';
import {
  attachGroup,
  detachGroup,
  findTarget,
  notFound,
  setGateway,
  TARGET,
} from '../cloud/network';
import { createRecord, deleteRecord, recordEvent, recordOf, updateRecord } from '../cloud/records';
import { errorList, page, route, type Call, type Routes } from './router';
import { Waits } from './waits';

const PREFIX = 'ibm_is_vpc_address_prefix';
const EDITABLE = {
  vpcs: 'ibm_is_vpc',
  subnets: 'ibm_is_subnet',
  public_gateways: 'ibm_is_public_gateway',
};
const COLLECTIONS = {
  ...EDITABLE,
  load_balancers: 'ibm_is_lb',
  endpoint_gateways: 'ibm_is_virtual_endpoint_gateway',
  security_groups: 'ibm_is_security_group',
};

/** Without these, the provider would plan an update of a VPC for ever. */
const VPC_DEFAULTS = {
  classic_access: false,
  cse_source_ips: [],
  health_reasons: [],
  dns: {
    enable_hub: false,
    resolution_binding_count: 0,
    resolver: { type: 'system', servers: [] },
  },
};

function workerRules({ outboundProtection }: Cluster) {
  const ranges = ['161.26.0.0/16', ...(outboundProtection ? [] : ['0.0.0.0/0'])];
  return ranges.map((cidr_block, index) => ({
    id: `rule-${index}`,
    direction: 'outbound',
    ip_version: 'ipv4',
    protocol: 'all',
    remote: { cidr_block },
  }));
}

const regionOf = ({ request }: Call) => request.url.hostname.split('.')[0];

/** The body, with each reference such as `{ id }` or `{ name }` reduced to that value. */
function attributesOf({ json }: Call): Attributes {
  const entries = Object.entries(json<Record<string, { id?: string; name?: string }>>());
  return Object.fromEntries(entries.map(([key, value]) => [key, value.id ?? value.name ?? value]));
}

export function vpcApi(cloud: Cloud) {
  const waits = new Waits();

  function view({ vpc, zone, public_gateway, resource_group, madeByIbm, ...values }: Attributes) {
    const groups = cloud.all(TARGET).filter(({ target }) => target === values.id);
    const cluster = cloud.clusters.find(({ id }) => values.name === `kube-${id}`);
    const defaultGroup = values.default_security_group;
    return {
      status: 'available',
      provisioning_status: 'active',
      lifecycle_state: 'stable',
      crn: cloud.crn('is', 'us-south', '', `resource:${values.id}`),
      ...(!vpc && VPC_DEFAULTS),
      ...(values.address_prefix !== undefined && { is_default: false }),
      ...(values.ipv4_cidr_block !== undefined && { ip_version: 'ipv4' }),
      ...(cluster && { rules: workerRules(cluster) }),
      ...values,
      id: values.address_prefix ?? values.id,
      vpc: vpc && { id: vpc },
      zone: zone && { name: zone },
      public_gateway: public_gateway ? { id: public_gateway } : undefined,
      resource_group: { id: resource_group ?? cloud.groups[0]!.id, name: 'Default' },
      default_security_group: defaultGroup && { id: defaultGroup, name: 'default' },
      security_groups: groups.map(({ security_group }) => ({ id: security_group })),
    };
  }

  function list(call: Call, name: string, all: Attributes[]) {
    const matches = all.filter(
      (values) =>
        (!call.query['vpc.id'] || call.query['vpc.id'] === values.vpc) &&
        (!call.query.name || call.query.name === values.name),
    );
    const { items, next } = page(cloud, call, matches, 'start');
    // As on IBM Cloud, the link lacks the two parameters that every request needs.
    next?.searchParams.delete('version');
    next?.searchParams.delete('generation');
    return {
      [name]: items.map(view),
      total_count: matches.length,
      next: next && { href: next.href },
    };
  }

  const inRegion = (call: Call, type: string) =>
    cloud.all(type).filter(({ zone }) => !zone || `${zone}`.startsWith(`${regionOf(call)}-`));

  /** An address prefix has two parts to its ID. */
  const idOf = ({ parts }: Call) => parts.join('/');

  const editRoutes = (path: string, type: string): Routes => ({
    async [`POST ${path}`](call) {
      const given = { vpc: call.parts[0], ...attributesOf(call) };
      const record = await createRecord(cloud, type, given, regionOf(call));
      waits.expect(record.id, () => cloud.attempt(recordEvent(type, 'wait', record)));
      return view(record);
    },
    [`PATCH ${path}/*`]: async (call) =>
      view(await updateRecord(cloud, type, idOf(call), attributesOf(call))),
    [`DELETE ${path}/*`]: (call) => deleteRecord(cloud, type, idOf(call)),
  });

  const routes: Routes = {
    'GET /v1/regions/*/zones': ({ parts: [region] }) => ({
      zones: [1, 2, 3].map((n) => ({ name: `${region}-${n}`, status: 'available' })),
    }),
    ...editRoutes('/v1/vpcs/*/address_prefixes', PREFIX),
    'GET /v1/vpcs/*/address_prefixes'(call) {
      const all = cloud.all(PREFIX).filter(({ vpc }) => vpc === call.parts[0]);
      return list(call, 'address_prefixes', all);
    },
    async 'GET /v1/vpcs/*/address_prefixes/*'(call) {
      await waits.poll(idOf(call));
      return view(recordOf(cloud, PREFIX, idOf(call)));
    },
    async 'PUT /v1/subnets/*/public_gateway'(call) {
      await setGateway(cloud, idOf(call), call.json().id);
      return call.json();
    },
    'DELETE /v1/subnets/*/public_gateway': (call) => setGateway(cloud, idOf(call)),
    'DELETE /v1/endpoint_gateways/*': ({ parts: [id] }) =>
      cloud.change(`gateway.delete ${id}`, () => cloud.remove(COLLECTIONS.endpoint_gateways, id!)),
    async 'PUT /v1/security_groups/*/targets/*'(call) {
      await attachGroup(cloud, call.parts[0]!, call.parts[1]!);
      return findTarget(cloud, idOf(call));
    },
    'DELETE /v1/security_groups/*/targets/*': ({ parts: [group, target] }) =>
      detachGroup(cloud, group!, target!),
  };
  for (const [name, type] of Object.entries(EDITABLE)) {
    Object.assign(routes, editRoutes(`/v1/${name}`, type));
  }
  for (const [name, type] of Object.entries(COLLECTIONS)) {
    routes[`GET /v1/${name}`] = (call) => list(call, name, inRegion(call, type));
    routes[`GET /v1/${name}/*`] = async (call) => {
      await waits.poll(idOf(call));
      return view(inRegion(call, type).find(({ id }) => id === idOf(call)) ?? notFound(name));
    };
  }

  const versioned = Object.entries(routes).map(([pattern, answer]) => [
    pattern,
    (call: Call) => {
      if (!call.query.version) throw new ApiError(400, 'missing_version', 'version is required.');
      return answer(call);
    },
  ]);
  return route(cloud, errorList, Object.fromEntries(versioned));
}
