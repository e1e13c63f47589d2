import type { Cloud } from '../cloud/cloud';
import { ApiError } from '../cloud/model';
import type { Values } from '../plugin/values';
import { page, route, type Call, type Routes } from './router';

const COLLECTIONS = {
  vpcs: 'ibm_is_vpc',
  subnets: 'ibm_is_subnet',
  public_gateways: 'ibm_is_public_gateway',
  load_balancers: 'ibm_is_lb',
  endpoint_gateways: 'ibm_is_virtual_endpoint_gateway',
  security_groups: 'ibm_is_security_group',
};
const TARGET = 'ibm_is_security_group_target';

function notFound(what: string): never {
  throw new ApiError(404, 'not_found', `${what} not found`);
}

const regionOf = ({ request }: Call) => request.url.hostname.split('.')[0];

export function vpcApi(cloud: Cloud) {
  function view({ vpc, zone, public_gateway, resource_group, madeByIbm, ...values }: Values) {
    const groups = cloud.all(TARGET).filter(({ target }) => target === values.id);
    return {
      status: 'available',
      provisioning_status: 'active',
      lifecycle_state: 'stable',
      ...values,
      id: values.address_prefix ?? values.id,
      vpc: vpc && { id: vpc },
      zone: zone && { name: zone },
      public_gateway: public_gateway ? { id: public_gateway } : undefined,
      resource_group: { id: resource_group ?? cloud.groups[0]!.id },
      security_groups: groups.map(({ security_group }) => ({ id: security_group })),
    };
  }

  function list(call: Call, name: string, all: Values[]) {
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

  const routes: Routes = {
    'GET /v1/regions/*/zones': ({ parts: [region] }) => ({
      zones: [1, 2, 3].map((n) => ({ name: `${region}-${n}`, status: 'available' })),
    }),
    'GET /v1/vpcs/*/address_prefixes'(call) {
      const all = cloud.all('ibm_is_vpc_address_prefix').filter(({ vpc }) => vpc === call.parts[0]);
      return list(call, 'address_prefixes', all);
    },
    'PUT /v1/security_groups/*/targets/*': ({ parts: [group, target] }) =>
      cloud.change(`securityGroup.attach ${group} ${target}`, () => {
        if (!cloud.stored.some(({ id }) => id === target)) notFound('Target');
        cloud.remove(TARGET, `${group}/${target}`);
        cloud.store(TARGET, `${group}/${target}`, { security_group: group, target });
        return { id: target };
      }),
    'DELETE /v1/endpoint_gateways/*': ({ parts: [id] }) =>
      cloud.change(`gateway.delete ${id}`, () => cloud.remove(COLLECTIONS.endpoint_gateways, id!)),
    'DELETE /v1/security_groups/*/targets/*': ({ parts: [group, target] }) =>
      cloud.change(`securityGroup.detach ${group} ${target}`, () => {
        if (!cloud.find(TARGET, `${group}/${target}`)) notFound('Target');
        cloud.remove(TARGET, `${group}/${target}`);
      }),
  };
  for (const [name, type] of Object.entries(COLLECTIONS)) {
    routes[`GET /v1/${name}`] = (call) => list(call, name, inRegion(call, type));
    routes[`GET /v1/${name}/*`] = (call) =>
      view(inRegion(call, type).find(({ id }) => id === call.parts[0]) ?? notFound(name));
  }

  const versioned = Object.entries(routes).map(([pattern, answer]) => [
    pattern,
    (call: Call) => {
      if (!call.query.version) throw new ApiError(400, 'missing_version', 'version is required.');
      return answer(call);
    },
  ]);
  return route(
    cloud,
    ({ code, description }) => ({ errors: [{ code, message: description }] }),
    Object.fromEntries(versioned),
  );
}
