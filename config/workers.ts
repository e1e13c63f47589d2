export interface PoolSize {
  readonly name: string;
  /** Machines in all. */
  readonly least: number;
  readonly most: number;
  /** On IBM Cloud, a pool may start above the autoscaler's bound. */
  readonly start: number;
  /** Of one machine, if the name of its type tells. */
  readonly vCpus?: number;
}

/** The workers of a cluster, with each autoscaled pool at its smallest and at its largest. */
export interface WorkerTotals {
  readonly min: number;
  readonly max: number;
  readonly minVCpus: number;
  readonly maxVCpus: number;
  /** The pools whose vCPUs are not known, and so are left out. */
  readonly uncounted: readonly string[];
}

const peakOf = ({ start, most }: PoolSize): number => Math.max(start, most);

export function workerTotals(pools: readonly PoolSize[]): WorkerTotals {
  const total = (of: (pool: PoolSize) => number): number =>
    pools.reduce((sum, pool) => sum + of(pool), 0);
  return {
    min: total(({ least }) => least),
    max: total(peakOf),
    minVCpus: total(({ least, vCpus = 0 }) => least * vCpus),
    maxVCpus: total((pool) => peakOf(pool) * (pool.vCpus ?? 0)),
    uncounted: pools.filter((pool) => peakOf(pool) > 0 && !pool.vCpus).map(({ name }) => name),
  };
}
