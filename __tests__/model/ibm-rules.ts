import { poolOf } from '../ibm/deployment';
import type { Cloud } from '../support/ibm';
import type { Pool } from '../support/ibm/cloud/model';
import { isReady } from '../support/ibm/cloud/pools';
import { FOREIGN } from './ibm-oracle';
import type { Breaches, ClusterFile } from './world';

const readyIn = (pool: Pool | undefined, zone: string) =>
  pool?.workers.filter((worker) => worker.zone === zone && isReady(worker)).length ?? 0;

/** Puts a pod on each ready worker, and judges every change until the returned function is called. */
export function watchWorkers(cloud: Cloud, file: ClusterFile) {
  const [cluster] = cloud.clusters;
  const live = (name: string) => cluster?.pools.find((pool) => pool.name === name);
  for (const worker of cloud.workers().filter(isReady)) worker.hasApp = true;
  cloud.stoppedWithApp.length = 0;

  const places = (file.workerPools as ClusterFile[]).flatMap(({ name }) => {
    const { subnets, workersPerZone, autoscaling } = poolOf(file, name);
    return (file.subnets[subnets] as ClusterFile[]).map(({ zone }) => ({
      name: `${name} in ${zone}`,
      size: autoscaling?.min ?? workersPerZone,
      before: readyIn(live(name), zone),
      now: () => readyIn(live(name), zone),
    }));
  });
  const theirs = () => JSON.stringify(live(FOREIGN.pool)?.workers.map((w) => [w.id, w.hasApp]));
  const theirsBefore = theirs();
  const [tooSmall, tooEarly] = [[], []] as [string[], string[]];

  cloud.watchers.push((event) => {
    for (const { name, size, before, now } of places) {
      const found = `${name} has ${now()} ready workers after ${event}`;
      if (now() < Math.min(before, size)) tooSmall.push(found);
      if (now() < size && event.startsWith('pool.delete')) tooEarly.push(found);
    }
  });
  return (): Breaches => {
    cloud.watchers.pop();
    return {
      'no pool falls below the smaller of its old and new size': tooSmall,
      'a pool goes only once the others are ready': tooEarly,
      'a worker is drained before it goes': [...cloud.stoppedWithApp],
      'nothing of others is touched': theirs() === theirsBefore ? [] : [`${theirs()}`],
    };
  };
}
