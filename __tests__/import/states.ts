import { imported, subnets } from './importing';

export const COS = 'crn:v1:bluemix:public:cloud-object-storage:global:a/account:guid::';
export const zones = subnets.map(({ id, zone }) => ({ name: zone, subnet_id: id }));
const workers = { flavor: 'bx2.4x16', worker_count: 2, operating_system: 'RHCOS', zones };

export function resource(address: string, attributes: object, module = 'module.ocp') {
  const [type, name] = address.split('.');
  return { module, mode: 'managed', type, name, instances: [{ attributes }] };
}

export const cluster = (attributes: object = {}, module?: string) =>
  resource(
    'ibm_container_vpc_cluster.cluster',
    {
      ...workers,
      id: 'c1',
      name: 'demo',
      crn: 'crn:v1:bluemix:public:containers-kubernetes:eu-de:a/account:c1::',
      kube_version: '4.19.20_openshift',
      resource_group_id: 'group',
      vpc_id: 'vpc',
      cos_instance_crn: COS,
      pod_subnet: '172.17.0.0/18',
      service_subnet: '172.21.0.0/16',
      entitlement: null,
      ingress_secret: 'hush-hush',
      ...attributes,
    },
    module,
  );

export const statePool = (name: string, attributes: object = {}, module?: string) =>
  resource(
    'ibm_container_vpc_worker_pool.pool',
    { ...workers, id: `c1/c1-${name}`, cluster: 'c1', worker_pool_name: name, ...attributes },
    module,
  );

export const cos = resource('ibm_resource_instance.cos_instance', { id: COS, name: 'demo_cos' });
export const adopting = (variables: object, ...resources: object[]) =>
  imported(variables, { state: { version: 4, resources } });
