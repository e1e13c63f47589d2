import type { PoolFile, SubnetFile } from './pool-schema';
import type { IbmRoksFile } from './schema';

export interface Subnet extends SubnetFile {
  /** The group in `subnets` that it comes from, unless the pool lists it itself. */
  readonly group?: string;
}

export interface Pool extends Omit<PoolFile, 'subnets'> {
  readonly subnets: readonly Subnet[];
}

export interface IbmRoksConfig extends Omit<IbmRoksFile, 'workerPools'> {
  /** Sorted by name. */
  readonly workerPools: readonly Pool[];
}
