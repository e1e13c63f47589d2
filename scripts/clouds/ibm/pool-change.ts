import type { PoolSize } from '../../../constructs/ibm/step-inputs';
import type { PoolInfo, WorkerInfo } from './cluster-api';
import { isHealthy, membersOf } from './workers';

/** What it takes to give a running pool the size and the zones of the file. */
export interface PoolChange {
  readonly name: string;
  /** Per zone. Left out if the pool has its size, or is autoscaled. */
  readonly newSize?: number;
  /** Whether a resize would take workers away, and so must follow the drain. */
  readonly isResizedLast?: boolean;
  readonly lostZones: readonly string[];
  /** Those of the lost zones. */
  readonly stranded: readonly WorkerInfo[];
  /** Those beyond the size in the other zones. */
  readonly surplus: readonly WorkerInfo[];
  /** What must be healthy before a worker goes. */
  readonly remaining: PoolSize;
}

export function changeOf(
  { name, size, zones }: PoolSize,
  pool: PoolInfo,
  workers: readonly WorkerInfo[],
): PoolChange {
  const running = pool.zones.map(({ id }) => id);
  const kept = running.filter((zone) => zones?.includes(zone) ?? true);
  const lostZones = running.filter((zone) => !kept.includes(zone));
  // The healthy and old workers stay, and a deploy that is run again chooses the same.
  const members = membersOf(name, workers).sort(
    (a, b) => Number(isHealthy(b)) - Number(isHealthy(a)) || a.id.localeCompare(b.id),
  );
  const byZone = kept.map((zone) => members.filter(({ location }) => location === zone));
  const stranded = members.filter(({ location }) => lostZones.includes(location));
  const change = { name, lostZones, stranded };
  if (size === undefined) return { ...change, surplus: [], remaining: { name, zones: kept } };

  // The autoscaler may have left the zones uneven.
  const counts = byZone.map(({ length }) => length);
  const surplus = byZone.flatMap((inZone) => inZone.slice(size));
  const hasSize = pool.workerCount === size && counts.every((count) => count === size);
  const isResizedLast = surplus.length > 0 || size < pool.workerCount;
  return {
    ...change,
    surplus,
    newSize: hasSize ? undefined : size,
    isResizedLast,
    remaining: { name, zones: kept, size: isResizedLast ? Math.min(size, ...counts) : size },
  };
}
