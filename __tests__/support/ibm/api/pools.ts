import type { Cloud } from '../cloud/cloud';
import { ApiError } from '../cloud/model';
import * as pools from '../cloud/pools';
import { pollWorkers, poolView } from './container-views';
import type { Call, Routes } from './router';
import { isFromProvider } from './waits';

export interface PoolBody {
  name: string;
  flavor: string;
  workerCount: number;
  zones: { id: string; subnetID: string }[];
  labels?: Record<string, string>;
  operatingSystem?: string;
  entitlement?: string;
  secondaryStorageOption?: string;
  securityGroupIDs?: string[];
  workerVolumeEncryption?: {
    kmsInstanceID: string;
    workerVolumeCRKID: string;
    kmsAccountID?: string;
  };
}

interface PoolPatch {
  state: string;
  sizePerZone: number;
  labels: Record<string, string> | null;
}

export function poolRequestOf({
  workerVolumeEncryption: key,
  ...body
}: PoolBody): pools.PoolRequest {
  return {
    name: body.name,
    flavor: body.flavor,
    workersPerZone: body.workerCount,
    zones: Object.fromEntries(body.zones.map(({ id, subnetID }) => [id, subnetID])),
    labels: body.labels ?? {},
    operatingSystem: body.operatingSystem ?? '',
    entitlement: body.entitlement || undefined,
    secondaryStorage: body.secondaryStorageOption,
    securityGroups: body.securityGroupIDs ?? [],
    bootKey: key && {
      instanceId: key.kmsInstanceID,
      keyId: key.workerVolumeCRKID,
      accountId: key.kmsAccountID,
    },
  };
}

/** Worker pools and their workers. */
export function poolRoutes(cloud: Cloud): Routes {
  const clusterOf = (name = '') => cloud.cluster(name);

  function find(clusterName?: string, poolName = '') {
    const cluster = clusterOf(clusterName);
    return [cluster, cloud.pool(poolName, cluster)] as const;
  }

  /** The cluster and pool that the body names. */
  function target({ json }: Call) {
    const { cluster, workerpool, workerPool, workerPoolID } = json();
    return find(cluster, workerpool ?? workerPool ?? workerPoolID);
  }

  function sizable(call: Call) {
    const found = target(call);
    if (found[1].autoscaled) throw new ApiError(409, 'E0000', 'The worker pool is autoscaled.');
    return found;
  }

  return {
    'GET /v2/vpc/getWorkerPools'({ query }) {
      const cluster = clusterOf(query.cluster);
      return cluster.pools.map((pool) => poolView(cluster, pool));
    },
    'GET /v2/vpc/getWorkerPool': ({ query }) => poolView(...find(query.cluster, query.workerpool)),
    async 'POST /v2/vpc/createWorkerPool'({ json }) {
      const request = poolRequestOf(json<PoolBody>());
      const { id } = await pools.createPool(cloud, clusterOf(json().cluster), request);
      return { workerPoolID: id };
    },
    async 'POST /v2/setWorkerPoolTaints'(call) {
      const { taints } = call.json<{ taints?: Record<string, string> }>();
      await pools.editPool(cloud, target(call)[1], { taints: taints ?? {} });
    },
    async 'POST /v2/setWorkerPoolOperatingSystem'(call) {
      await pools.editPool(cloud, target(call)[1], {
        operatingSystem: call.json().operatingSystem!,
      });
    },
    'POST /v2/resizeWorkerPool': (call) =>
      pools.resizePool(cloud, ...sizable(call), call.json<{ size: number }>().size),
    'POST /v2/rebalanceWorkerPool': (call) => pools.rebalancePool(cloud, ...sizable(call)),
    async 'PATCH /v1/clusters/*/workerpools/*'({ parts, json }) {
      const [cluster, pool] = find(...parts);
      const { state, sizePerZone, labels } = json<PoolPatch>();
      if (state === 'resizing') await pools.resizePool(cloud, cluster, pool, sizePerZone);
      else if (state === 'labels') await pools.editPool(cloud, pool, { labels: labels ?? {} });
      else throw new ApiError(400, 'E0004', 'The state is not valid.');
    },
    'POST /v2/vpc/createWorkerPoolZone': (call) =>
      pools.addZone(cloud, ...target(call), call.json().id!, call.json().subnetID!),
    'DELETE /v1/clusters/*/workerpools/*/zones/*': ({ parts: [cluster, pool, zone] }) =>
      pools.removeZone(cloud, ...find(cluster, pool), zone!),
    'DELETE /v1/clusters/*/workerpools/*': ({ parts }) =>
      pools.deletePool(cloud, ...find(...parts)),

    async 'GET /v2/vpc/getWorkers'(call) {
      const cluster = clusterOf(call.query.cluster);
      const named = call.query.pool ? cloud.pool(call.query.pool, cluster) : undefined;
      if (isFromProvider(call) && named?.workers.some(({ state }) => state === 'provisioning')) {
        await pools.waitForPool(cloud, named);
      }
      // Only the product's own polls use up the time that a worker stays pending.
      const counts = !isFromProvider(call);
      return (named ? [named] : cluster.pools).flatMap((pool) =>
        pollWorkers(cloud, cluster, pool, counts),
      );
    },
    'GET /v2/storage/getAttachments'({ query }) {
      const { pools: all, addons } = clusterOf(query.cluster);
      const pool = all.find(({ workers }) => workers.some(({ id }) => id === query.worker));
      if (!pool) throw new ApiError(404, 'E0011', 'The worker could not be found.');
      const foundation = addons['openshift-data-foundation'];
      const hasVolumes = pool.hasVolumes ?? (foundation && !foundation.options.workerPools);
      return { volume_attachments: [{ type: 'boot' }, ...(hasVolumes ? [{ type: 'data' }] : [])] };
    },
    'GET /v2/vpc/getWorker'({ query }) {
      const cluster = clusterOf(query.cluster);
      const workers = cluster.pools.flatMap((pool) => pollWorkers(cloud, cluster, pool, false));
      const gone = { id: query.worker, lifecycle: { actualState: 'deleted' } };
      return workers.find(({ id }) => id === query.worker) ?? gone;
    },
    'POST /v2/removeWorker': ({ json }) =>
      pools.removeWorker(cloud, clusterOf(json().cluster), json().workerID!),
    async 'POST /v2/vpc/replaceWorker'({ json }) {
      const { cluster: name, workerID, update } = json();
      const cluster = clusterOf(name);
      const pool = cluster.pools.find(({ workers }) => workers.some(({ id }) => id === workerID));
      const worker = pool?.workers.find(({ id }) => id === workerID);
      if (!pool || !worker) throw new ApiError(404, 'E0011', 'The worker could not be found.');
      const version = update ? cluster.version : worker.version;
      await pools.replaceWorker(cloud, cluster, pool, worker, { state: 'deployed', version });
    },
  };
}
