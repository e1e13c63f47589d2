import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readTfvars, variablesOf } from '../../scripts/import/tfvars';
import {
  addonsOf,
  roksVariables,
  type ModulePool,
  type Variables,
} from '../../scripts/clouds/ibm/import/variables';
import type { Ibm } from '../support/ibm';
import { Project, succeeds } from '../support/project';

/** Where a release of terraform-ibm-base-ocp-vpc puts its resources. */
export interface Layout {
  readonly sample: string;
  readonly cluster: string;
  readonly pool: 'pool' | 'autoscaling_pool';
  /** How the state knows the default pool, beyond the cluster resource. */
  readonly defaultPool?: 'look-up' | 'resource';
  readonly poolModule?: boolean;
  readonly plainCos?: boolean;
  readonly asRoot?: boolean;
  /** The name under which a submodule or solution calls the module, with an existing COS instance. */
  readonly calledAs?: 'fscloud' | 'ocp_base';
  /** That entry point's own inputs, which are imported in place of the sample. */
  readonly inputs?: object;
}

export const sample = (name: string) => join(__dirname, 'samples', name);

const terraform = { required_providers: { ibm: { source: 'ibm-cloud/ibm' } } };

function workersOf(pool: ModulePool, variables: Variables) {
  const taints = variables.worker_pools_taints ?? {};
  const subnets = pool.vpc_subnets ?? variables.vpc_subnets![pool.subnet_prefix!]!;
  return {
    vpc_id: variables.vpc_id,
    flavor: pool.machine_type,
    worker_count: pool.workers_per_zone,
    // The older samples name none, and get what IBM Cloud chose at the time.
    operating_system: pool.operating_system ?? 'REDHAT_8_64',
    secondary_storage: pool.secondary_storage,
    zones: subnets.map(({ id, zone }) => ({ name: zone, subnet_id: id })),
    taints: [...(taints.all ?? []), ...(taints[pool.pool_name] ?? [])],
    ...pool.boot_volume_encryption_kms_config,
  };
}

function poolsOf(variables: Variables, layout: Layout, cluster: string) {
  const pools = variables
    .worker_pools!.filter((p) => p.pool_name !== 'default' || layout.defaultPool === 'resource')
    .map((pool) => ({ ...pool, ...workersOf(pool, variables) }));
  const each = (key: string) => `\${try(each.value.${key}, null)}`;
  const blocks = (name: string, keys: string[]) => ({
    for_each: `\${each.value.${name}}`,
    content: Object.fromEntries(keys.map((key) => [key, `\${${name}.value.${key}}`])),
  });
  const plain = ['vpc_id', 'flavor', 'worker_count', 'operating_system', 'secondary_storage'];
  return {
    [layout.pool]: {
      for_each: Object.fromEntries(pools.map((pool) => [pool.pool_name, pool])),
      ...Object.fromEntries(
        [...plain, 'labels', 'crk', 'kms_instance_id'].map((k) => [k, each(k)]),
      ),
      cluster,
      worker_pool_name: '${each.key}',
      security_groups: each('additional_security_group_ids'),
      import_on_create: '${each.key == "default" ? true : null}',
      orphan_on_delete: '${each.key == "default" ? true : null}',
      dynamic: {
        zones: blocks('zones', ['name', 'subnet_id']),
        taints: blocks('taints', ['key', 'value', 'effect']),
      },
    },
  };
}

/** Terraform code that leaves the cloud and the state as that release would. */
function filesOf(variables: Variables, layout: Layout) {
  const first = variables.worker_pools![0]!;
  const cluster = `ibm_container_vpc_cluster.${layout.cluster}[0]`;
  const id = `\${${cluster}.id}`;
  const cos = {
    ibm_resource_instance: {
      cos_instance: {
        count: 1,
        name: variables.cos_name ?? `${variables.cluster_name}_cos`,
        service: 'cloud-object-storage',
        plan: 'standard',
        location: 'global',
      },
    },
  };
  const cosId = '${ibm_resource_instance.cos_instance[0].id}';
  const [rule] = variables.cbr_rules ?? [];
  const secrets = variables.existing_secrets_manager_instance_crn;
  const groups = variables.custom_security_group_ids;
  const module = {
    terraform,
    variable: { cos: { default: null } },
    module: {
      ...(!layout.plainCos && !layout.calledAs && { cos_instance: { source: '../cos', count: 1 } }),
      ...(layout.poolModule && { worker_pools: { source: '../pools', cluster: id } }),
      cbr_rule: { source: '../rule', count: rule ? 1 : 0, cluster: id },
    },
    data:
      layout.defaultPool === 'look-up'
        ? {
            ibm_container_vpc_worker_pool: {
              all_pools: { for_each: { default: 0 }, cluster: id, worker_pool_name: '${each.key}' },
            },
          }
        : undefined,
    resource: {
      ...(layout.plainCos && cos),
      ...(!layout.poolModule && { ibm_container_vpc_worker_pool: poolsOf(variables, layout, id) }),
      ibm_container_vpc_cluster: {
        [layout.cluster]: {
          ...workersOf(first, variables),
          count: 1,
          name: variables.cluster_name,
          kube_version: `${variables.ocp_version}_openshift`,
          entitlement: 'cloud_pak',
          worker_labels: first.labels,
          cos_instance_crn: layout.plainCos
            ? cosId
            : layout.calledAs
              ? '${var.cos}'
              : '${module.cos_instance[0].id}',
          tags: variables.resource_tags ?? variables.tags,
          kms_config: { private_endpoint: true, ...variables.kms_config },
          pod_subnet: variables.pod_subnet_cidr,
          service_subnet: variables.service_subnet_cidr,
          security_groups: groups && ['cluster', ...groups],
          force_delete_storage: variables.force_delete_storage,
          image_security_enforcement: variables.image_security_enforcement,
          disable_public_service_endpoint: variables.disable_public_endpoint,
          disable_outbound_traffic_protection: variables.disable_outbound_traffic_protection,
        },
      },
      ibm_resource_tag: {
        cluster_access_tag: {
          count: 1,
          resource_id: `\${${cluster}.crn}`,
          tags: variables.access_tags,
          tag_type: 'access',
        },
      },
      ibm_container_addons: {
        [layout.poolModule ? 'ocp_addons' : 'addons']: {
          cluster: id,
          manage_all_addons: false,
          addons: [
            ...[...addonsOf(variables)].map(([name, addon]) => ({ name, ...addon })),
            ...(layout.poolModule ? [] : [{ name: 'vpc-block-csi-driver', version: '5.1' }]),
          ],
        },
      },
      ...(secrets && {
        ibm_iam_authorization_policy: {
          ocp_secrets_manager_iam_auth_policy: {
            count: 1,
            source_service_name: 'containers-kubernetes',
            source_resource_instance_id: id,
            target_service_name: 'secrets-manager',
            target_resource_instance_id: secrets.split(':')[7],
            roles: ['Manager'],
          },
        },
        ibm_container_ingress_instance: {
          instance: {
            count: 1,
            cluster: `\${${cluster}.name}`,
            instance_crn: secrets,
            is_default: true,
            secret_group_id: variables.secrets_manager_secret_group_id,
          },
        },
      }),
    },
  };

  const inner = (resource: object) => ({ terraform, variable: { cluster: {} }, resource });
  const cbr_rule = {
    description: rule?.description,
    enforcement_mode: rule?.enforcement_mode,
    contexts: rule?.rule_contexts,
    operations: rule?.operations,
    resources: { attributes: [{ name: 'serviceInstance', value: '${var.cluster}' }] },
  };
  const folders = {
    ocp: module,
    caller: { module: { ocp: { source: layout.calledAs ? '../entry' : '../ocp' } } },
    entry: {
      module: {
        storage: { source: '../cos' },
        [layout.calledAs ?? 'ocp']: { source: '../ocp', cos: '${module.storage.id}' },
      },
    },
    cos: { terraform, resource: cos, output: { id: { value: cosId } } },
    pools: inner({ ibm_container_vpc_worker_pool: poolsOf(variables, layout, '${var.cluster}') }),
    rule: inner({ ibm_cbr_rule: { cbr_rule } }),
  };
  return Object.fromEntries(
    Object.entries(folders).map(([name, code]) => [`${name}/main.tf.json`, JSON.stringify(code)]),
  );
}

/** Applies the layout on the stand-in. `state` is the text of the resulting state. */
export async function applyOldModule(ibm: Ibm, layout: Layout) {
  const { variables } = variablesOf(await readTfvars(sample(layout.sample)), roksVariables);
  const project = new Project(filesOf(variables, layout), [ibm]);
  const folder = join(project.folder, layout.asRoot ? 'ocp' : 'caller');
  const run = (...args: string[]) => succeeds(project.run('terraform', args, folder));
  await run('init', '-input=false');
  await run('apply', '-auto-approve');

  // The kubernetes provider is not at hand, so its one resource is added to the state directly.
  const state = JSON.parse(readFileSync(join(folder, 'terraform.tfstate'), 'utf8'));
  const scaled = variables.worker_pools!.filter(({ enableAutoscaling }) => enableAutoscaling);
  const entries = scaled.map(({ pool_name: name, minSize, maxSize }) => {
    ibm.cloud.pool(name).autoscaled = true;
    return { name, minSize, maxSize, enabled: true };
  });
  const data = {
    ...variables.cluster_autoscaler_config,
    'workerPoolsConfig.json': JSON.stringify(entries),
  };
  state.resources.push({
    module: state.resources.find(
      ({ type }: { type: string }) => type === 'ibm_container_vpc_cluster',
    ).module,
    mode: 'managed',
    type: 'kubernetes_config_map_v1_data',
    name: 'set_autoscaling',
    instances: [{ index_key: 0, attributes: { data } }],
  });
  // IBM Cloud made this key along with the cluster.
  ibm.cloud.apiKeys.push({
    name: 'containers-kubernetes-key',
    description: `${variables.resource_group_id} in ${variables.region}`,
  });
  ibm.cloud.events.length = 0;
  return { state: JSON.stringify(state), run };
}
