import { UserError } from '../../../config/problems';
import type { StackCluster } from '../../project/named-stack';
import { FIRST_DEPLOY } from '../../../constructs/ibm/names';
import type { Recovery } from '../../support/recovery';
import type { TerraformInstance } from '../../support/terraform';
import { findAuthorization, type Party, type Policy } from './authorizations';
import { ClusterApi, isLost, isOurs, markOf, type ClusterInfo, type PoolInfo } from './cluster-api';
import { findCluster, vpcClusters } from './find-cluster';
import { unlessStatus } from '../../support/request';
import type { VpcResource } from './security-groups';
import { IbmSession } from './session';

type Values = Partial<Record<string, string>>;

interface Found {
  readonly importId: string;
  readonly createdAt: string;
}

interface ServiceInstance {
  readonly id: string;
  readonly state: string;
  readonly created_at: string;
}

const CLOCK_SLACK_MS = 60_000;

const VPC_COLLECTIONS: Partial<Record<string, string>> = {
  ibm_is_vpc: 'vpcs',
  ibm_is_subnet: 'subnets',
  ibm_is_public_gateway: 'public_gateways',
  ibm_is_vpc_address_prefix: 'address_prefixes',
};

/** These refuse edits, or a cluster that the state has lost. The next deploy still meets them. */
const REFUSING_PARTS = [
  'comparison/frozen',
  'storage_pools/kept',
  'storage_pools/minimums',
  'addons/parameters',
  'presence/required',
  'version/check',
];

/** Finds what an interrupted deploy created, and tells what is worth keeping. */
export function ibmRecovery({ config, blocks }: StackCluster<'ibm-roks'>): Recovery {
  const session = new IbmSession(config.region);
  const recordOf = (
    state: readonly TerraformInstance[],
    part: string,
  ): TerraformInstance | undefined => state.find(({ address }) => address === blocks[part]);

  async function isMadeBy(
    state: readonly TerraformInstance[],
    cluster: ClusterInfo,
  ): Promise<boolean> {
    if (recorded(recordOf(state, 'presence/made'), 'triggers_replace') === cluster.id) return true;
    const stateId = recordOf(state, FIRST_DEPLOY)?.values.id as string | undefined;
    const { id: clusterId, region, resourceGroup: resourceGroupId } = cluster;
    const api = new ClusterApi({ clusterId, region, resourceGroupId }, session);
    const pools = (await unlessStatus(404, api.pools())) ?? [];
    return stateId !== undefined && pools.some((pool) => markOf(pool).startsWith(`${stateId}.`));
  }

  /** A deploy would build a second cluster, and leave the first without a state. */
  async function refuseRenamed(state: readonly TerraformInstance[]): Promise<void> {
    for (const cluster of await vpcClusters(session)) {
      if (isLost(cluster) || !(await unlessStatus(403, isMadeBy(state, cluster)))) continue;
      throw new UserError(
        `This state has already created the cluster ${cluster.name} in ${cluster.region}. Restore name and region, and recover again.`,
      );
    }
  }

  return {
    refusingBlocks: REFUSING_PARTS.flatMap((part) => blocks[part] ?? []),

    async isHealthy({ type, values }) {
      const given = values as Values;
      if (type === 'ibm_container_vpc_cluster') {
        const cluster = await unlessStatus(404, apiFor(session, given, given.id).cluster());
        // One that is still deploying is kept: the next deploy waits for its workers.
        return cluster !== undefined && !isLost(cluster);
      }
      if (type === 'ibm_container_vpc_worker_pool') return Boolean(await findPool(session, given));
      // Replacing an add-on would uninstall it, and the next deploy checks its health anyway.
      if (type === 'ibm_container_addons') return true;
      if (type === 'ibm_iam_authorization_policy') return Boolean(await findPolicy(session, given));
      return Boolean(await find(session, type, given));
    },

    safetyValues({ type, values, index }) {
      if (type === 'ibm_container_vpc_worker_pool') return { orphan_on_delete: true };
      if (type !== 'ibm_container_addons') return undefined;
      // Otherwise it would stand for all add-ons, in the account's default resource group.
      const { resource_group_id } = values;
      return { manage_all_addons: false, managed_addons: [index], resource_group_id };
    },

    async locate({ type, values, address, index }, state) {
      const given = values as Values;
      if (type === 'ibm_container_vpc_worker_pool') {
        const pool = await findPool(session, given);
        return pool && `${given.cluster}/${pool.id}`;
      }
      if (type === 'ibm_container_addons') {
        const installed = given.cluster ? await apiFor(session, given, given.cluster).addons() : [];
        return installed.some(({ name }) => name === index) ? given.cluster : undefined;
      }
      if (type === 'ibm_iam_authorization_policy') return (await findPolicy(session, given))?.id;
      if (type === 'ibm_container_vpc_cluster') {
        const cluster = await findCluster(session, config.name);
        if (!cluster) await refuseRenamed(state);
        if (!cluster || isLost(cluster)) return undefined;
        // This also keeps the VPC and the COS instance of another's cluster from being adopted.
        if (!(await isMadeBy(state, cluster))) throw notOurs(config.name, address, cluster.id);
        return given.vpc_id ? cluster.id : undefined;
      }

      // The provider can put no mark into the request that creates one of these.
      const found = await find(session, type, given);
      if (!found) return undefined;
      const began = Date.parse(recorded(recordOf(state, FIRST_DEPLOY), 'input') ?? '');
      const holdsAnother = (await vpcClusters(session)).some(
        ({ name, vpcs }) => name !== config.name && vpcs?.includes(found.importId),
      );
      if (!holdsAnother && Date.parse(found.createdAt) >= began - CLOCK_SLACK_MS)
        return found.importId;
      // Another COS instance may share the name, so the deploy can still create its own.
      if (type === 'ibm_resource_instance') return undefined;
      throw notOurs(given.name, address, found.importId);
    },
  };
}

function notOurs(name: string | undefined, address: string, importId: string): UserError {
  return new UserError(
    `${name} exists, but the state does not show that this stack created it. If it is another's, choose another name. If it is this stack's, run this in the stack's folder and recover again:\n  terraform import '${address}' '${importId}'`,
  );
}

/** The state wraps a value of no fixed type. */
function recorded(record: TerraformInstance | undefined, attribute: string): string | undefined {
  return (record?.values[attribute] as { value: string } | null | undefined)?.value;
}

/** Only a policy that names our cluster is ours. */
async function findPolicy(session: IbmSession, values: Values): Promise<Policy | undefined> {
  if (!values.source_resource_instance_id) return undefined;
  const party = (side: string): Party => ({
    serviceName: values[`${side}_service_name`],
    serviceInstance: values[`${side}_resource_instance_id`] || undefined,
  });
  return findAuthorization(session, party('source'), party('target'));
}

function apiFor(session: IbmSession, values: Values, clusterId = ''): ClusterApi {
  const target = { region: session.region, resourceGroupId: values.resource_group_id ?? '' };
  return new ClusterApi({ ...target, clusterId }, session);
}

async function findPool(session: IbmSession, values: Values): Promise<PoolInfo | undefined> {
  if (!values.cluster) return undefined;
  const pools = await unlessStatus(404, apiFor(session, values, values.cluster).pools());
  return pools?.find((pool) => pool.poolName === values.worker_pool_name && isOurs(pool));
}

async function find(session: IbmSession, type: string, values: Values): Promise<Found | undefined> {
  const { name = '', vpc } = values;
  if (type === 'ibm_resource_instance') {
    const query = { name, resource_group_id: values.resource_group_id ?? '' };
    const path = '/v2/resource_instances';
    const newest = (await session.list<ServiceInstance>('resources', path, 'resources', query))
      .filter(({ id, state }) => id.includes(`:${values.service}:`) && state === 'active')
      .sort((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at))[0];
    return newest && { importId: newest.id, createdAt: newest.created_at };
  }

  const collection = VPC_COLLECTIONS[type];
  if (!collection || (collection !== 'vpcs' && !vpc)) return undefined;
  const isPrefix = collection === 'address_prefixes';
  const path = `${isPrefix ? `/vpcs/${vpc}` : ''}/${collection}`;
  const match = (await session.list<VpcResource>('vpc', path, collection)).find(
    (item) => item.name === name && (!item.vpc || item.vpc.id === vpc),
  );
  return (
    match && { importId: `${isPrefix ? `${vpc}/` : ''}${match.id}`, createdAt: match.created_at }
  );
}
