import type { Cloud } from './cloud';
import { TimedOut } from './faults';
import { ApiError, type Cluster, type Pool, type Worker } from './model';

export type PoolRequest = Omit<Pool, 'id' | 'workers' | 'autoscaled' | 'taints'>;

const sizeOf = (pool: Pick<Pool, 'workersPerZone' | 'zones'>) =>
  pool.workersPerZone * Object.keys(pool.zones).length;

export function requireTwoWorkers(pools: Pick<Pool, 'workersPerZone' | 'zones'>[]) {
  if (pools.reduce((sum, pool) => sum + sizeOf(pool), 0) >= 2) return;
  throw new ApiError(400, 'E1437', 'An OpenShift cluster must have at least 2 worker nodes.');
}

const othersOf = (cluster: Cluster, pool: Pool) => cluster.pools.filter((other) => other !== pool);

function newWorker(cloud: Cloud, cluster: Cluster, pool: Pool, zone: string): Worker {
  return {
    id: `kube-${cluster.id}-${pool.name}-${cloud.newId('', 8)}`,
    zone,
    version: cluster.version,
    operatingSystem: pool.operatingSystem,
    state: cloud.newWorkers === 'fail' ? 'provision_failed' : 'provisioning',
    pendingPolls: cloud.pendingPolls,
    ...(cloud.newWorkers === 'never join' && { pendingPolls: Infinity, isAbsent: true }),
  };
}

export const isReady = ({ state, pendingPolls }: Worker) =>
  state === 'deployed' && pendingPolls === 0;

function fitWorkers(cloud: Cloud, cluster: Cluster, pool: Pool) {
  delete pool.isUnbalanced;
  pool.workers = Object.keys(pool.zones).flatMap((zone) => {
    const present = pool.workers.filter((worker) => worker.zone === zone);
    return Array.from(
      { length: pool.workersPerZone },
      (_, index) => present[index] ?? newWorker(cloud, cluster, pool, zone),
    );
  });
}

function checkSubnet(cloud: Cloud, cluster: Cluster, zone: string, id: string) {
  const subnet = cloud.find('ibm_is_subnet', id);
  if (subnet?.zone === zone && subnet.vpc === cluster.vpcId) return;
  const description = `The subnet ${id} could not be found in ${zone} of the VPC ${cluster.vpcId}.`;
  throw new ApiError(404, 'E3917', description);
}

export function addPool(cloud: Cloud, cluster: Cluster, request: PoolRequest) {
  if (cluster.pools.some(({ name }) => name === request.name)) {
    throw new ApiError(409, 'E0a06', 'A worker pool with the same name already exists.');
  }
  for (const [zone, id] of Object.entries(request.zones)) checkSubnet(cloud, cluster, zone, id);
  const pool: Pool = {
    ...request,
    id: `${cluster.id}-${cloud.newId('', 7)}`,
    operatingSystem: request.operatingSystem || 'RHCOS',
    taints: {},
    autoscaled: false,
    // Data Foundation stays on the workers that it was installed on.
    ...(cluster.addons['openshift-data-foundation'] && { hasVolumes: false }),
    workers: [],
  };
  fitWorkers(cloud, cluster, pool);
  cluster.pools.push(pool);
  return pool;
}

export const createPool = (cloud: Cloud, cluster: Cluster, request: PoolRequest) =>
  cloud.change(`pool.create ${request.name}`, () => addPool(cloud, cluster, request));

export const waitForPool = (cloud: Cloud, pool: Pool) =>
  cloud.change(`pool.wait ${pool.name}`, () => {
    cloud.settlePool(pool);
    if (pool.workers.some(({ state }) => state === 'provision_failed')) throw new TimedOut();
  });

export function deletePool(cloud: Cloud, cluster: Cluster, pool: Pool) {
  return cloud.change(`pool.delete ${pool.name}`, () => {
    requireTwoWorkers(othersOf(cluster, pool));
    cluster.pools = othersOf(cluster, pool);
  });
}

/** Nobody waits for a resize, so its workers are ready at once. */
export function resizePool(cloud: Cloud, cluster: Cluster, pool: Pool, workersPerZone: number) {
  return cloud.change(`pool.resize ${pool.name} ${workersPerZone}`, () => {
    requireTwoWorkers([...othersOf(cluster, pool), { ...pool, workersPerZone }]);
    pool.workersPerZone = workersPerZone;
    fitWorkers(cloud, cluster, pool);
    cloud.settlePool(pool);
  });
}

export function rebalancePool(cloud: Cloud, cluster: Cluster, pool: Pool) {
  return cloud.change(`pool.rebalance ${pool.name}`, () => {
    fitWorkers(cloud, cluster, pool);
    cloud.settlePool(pool);
  });
}

export function addZone(cloud: Cloud, cluster: Cluster, pool: Pool, zone: string, subnet: string) {
  return cloud.change(`pool.addZone ${pool.name} ${zone}`, () => {
    if (pool.zones[zone]) throw new ApiError(409, 'E0a09', 'The worker pool already has the zone.');
    checkSubnet(cloud, cluster, zone, subnet);
    pool.zones[zone] = subnet;
    fitWorkers(cloud, cluster, pool);
  });
}

export function removeZone(cloud: Cloud, cluster: Cluster, pool: Pool, zone: string) {
  return cloud.change(`pool.removeZone ${pool.name} ${zone}`, () => {
    const zones = Object.fromEntries(Object.entries(pool.zones).filter(([name]) => name !== zone));
    requireTwoWorkers([...othersOf(cluster, pool), { ...pool, zones }]);
    pool.zones = zones;
    fitWorkers(cloud, cluster, pool);
  });
}

export function editPool(
  cloud: Cloud,
  pool: Pool,
  edit: Pick<Pool, 'labels'> | Pick<Pool, 'taints'> | Pick<Pool, 'operatingSystem'>,
) {
  return cloud.change(`pool.${Object.keys(edit)[0]} ${pool.name}`, () => Object.assign(pool, edit));
}

export function replaceWorker(
  cloud: Cloud,
  cluster: Cluster,
  pool: Pool,
  worker: Worker,
  traits: Partial<Worker> = {},
) {
  return cloud.change(`worker.replace ${pool.name} ${worker.id}`, () => {
    const successor = { ...newWorker(cloud, cluster, pool, worker.zone), ...traits };
    pool.workers.splice(pool.workers.indexOf(worker), 1, ...(pool.isUnbalanced ? [] : [successor]));
    return successor;
  });
}

/** The pool keeps its size, and stays short of this worker until it is resized. */
export function removeWorker(cloud: Cloud, cluster: Cluster, id: string) {
  const pool = cluster.pools.find(({ workers }) => workers.some((worker) => worker.id === id));
  if (!pool) throw new ApiError(404, 'E0011', 'The worker could not be found.');
  return cloud.change(`worker.remove ${pool.name} ${id}`, () => {
    pool.workers = pool.workers.filter((worker) => worker.id !== id);
    pool.isUnbalanced = true;
  });
}

/** The API shows these beside the user's labels. */
export const allLabels = (pool: Pool) => ({
  'ibm-cloud.kubernetes.io/worker-pool-id': pool.id,
  ...pool.labels,
});
