import { installAddon, listAddons, removeAddon, upgradeAddon } from '../cloud/addons';
import type { Cloud } from '../cloud/cloud';
import { enableKms, protectOutbound } from '../cloud/clusters';
import { ApiError } from '../cloud/model';
import { deletePool, editPool, replaceWorker, resizePool } from '../cloud/pools';
import type { Masters } from '../kube/masters';
import { clusterView, pollWorkers, poolView } from './container-views';
import { route, type Call } from './router';

interface AddonChange {
  addons: { name: string; version?: string }[];
  enable?: boolean;
  update?: boolean;
}

export function containersApi(cloud: Cloud, masters: Masters) {
  const clusterOf = (name: string | undefined) => cloud.cluster(name ?? '');

  /** The cluster and pool that the body names. */
  function target({ json }: Call) {
    const cluster = clusterOf(json().cluster);
    return { cluster, pool: cloud.pool(json().workerpool ?? '', cluster) };
  }

  return route(cloud, ({ code, description }) => ({ code, description, incidentID: 'stand-in' }), {
    'GET /v1/versions': () => ({
      kubernetes: [],
      openshift: cloud.versions.map((version) => {
        const [major, minor, patch] = version.split('.').map(Number);
        return { major, minor, patch, default: version === cloud.defaultVersion };
      }),
    }),
    'GET /v1/addons': () =>
      cloud.addonReleases.map(({ name, version, upgrades = [] }) => ({
        name,
        version,
        allowed_upgrade_versions: upgrades,
      })),
    'GET /v2/getFlavors': () => cloud.flavors.map((name) => ({ id: name, name })),

    // Each reset makes another key.
    async 'POST /v1/keys'({ request: { headers } }) {
      const [region, group] = [headers['x-region'], headers['x-auth-resource-group']];
      if (!region) throw new ApiError(400, 'E0004', 'The X-Region header is required.');
      await cloud.change(`key.reset ${region}`, () =>
        cloud.apiKeys.push({
          name: 'containers-kubernetes-key',
          description: `Cluster key for resource group ${group ?? cloud.groups[0]!.id} in ${region}`,
        }),
      );
    },

    'GET /v2/vpc/getClusters': ({ request: { headers } }) =>
      cloud.clusters
        .filter(
          (c) => (headers['x-auth-resource-group'] ?? c.resourceGroupId) === c.resourceGroupId,
        )
        .map(clusterView),
    'GET /v2/getCluster': ({ query }) => clusterView(clusterOf(query.cluster)),
    'GET /v2/vpc/getCluster': ({ query }) => clusterView(clusterOf(query.cluster)),
    'POST /v2/enableKMS': ({ json }) => enableKms(cloud, clusterOf(json().cluster), json()),
    async 'POST /network/v2/outbound-traffic-protection'({ json }) {
      const switches = ['disable-outbound-protection', 'enable-outbound-protection'];
      const position = switches.indexOf(json().operation ?? '');
      if (position < 0) throw new ApiError(400, 'E0004', 'The operation is not valid.');
      await protectOutbound(cloud, clusterOf(json().cluster), position === 1);
    },
    'GET /v2/getRBACStatus': () => ({ synchronized: true, error: false }),
    'POST /v2/applyRBACAndGetKubeconfig': ({ json }) =>
      masters.kubeconfigZip(clusterOf(json().cluster), json()),

    'GET /v2/vpc/getWorkerPools'({ query }) {
      const cluster = clusterOf(query.cluster);
      return cluster.pools.map((pool) => poolView(cluster, pool));
    },
    'GET /v2/vpc/getWorkerPool'({ query }) {
      const cluster = clusterOf(query.cluster);
      return poolView(cluster, cloud.pool(query.workerpool ?? '', cluster));
    },
    async 'POST /v2/setWorkerPoolTaints'(call) {
      const { taints } = call.json<{ taints?: Record<string, string> }>();
      await editPool(cloud, target(call).pool, { taints: taints ?? {} });
    },
    'POST /v2/resizeWorkerPool'(call) {
      const { cluster, pool } = target(call);
      return resizePool(cloud, cluster, pool, call.json<{ size: number }>().size);
    },
    'DELETE /v1/clusters/*/workerpools/*'({ parts: [id, pool] }) {
      return deletePool(cloud, clusterOf(id), cloud.pool(pool!, clusterOf(id)));
    },

    'GET /v2/vpc/getWorkers'({ query }) {
      const cluster = clusterOf(query.cluster);
      const pools = query.pool ? [cloud.pool(query.pool, cluster)] : cluster.pools;
      return pools.flatMap((pool) => pollWorkers(cloud, cluster, pool));
    },
    async 'POST /v2/vpc/replaceWorker'({ json }) {
      const { cluster: name, workerID, update } = json();
      const cluster = clusterOf(name);
      const pool = cluster.pools.find(({ workers }) => workers.some(({ id }) => id === workerID));
      const worker = pool?.workers.find(({ id }) => id === workerID);
      if (!pool || !worker) throw new ApiError(404, 'E0011', 'The worker could not be found.');
      const successor = await replaceWorker(cloud, cluster, pool, worker);
      Object.assign(successor, { state: 'deployed' }, !update && { version: worker.version });
    },

    'GET /v1/clusters/*/addons': ({ parts: [id] }) => listAddons(cloud, clusterOf(id)),
    async 'PATCH /v1/clusters/*/addons'({ parts: [id], json }) {
      const { addons, enable, update } = json<AddonChange>();
      for (const addon of addons) {
        if (update) await upgradeAddon(cloud, clusterOf(id), addon.name, addon.version ?? '');
        else if (enable) await installAddon(cloud, clusterOf(id), addon);
        else await removeAddon(cloud, clusterOf(id), addon.name);
      }
      return {};
    },
  });
}
