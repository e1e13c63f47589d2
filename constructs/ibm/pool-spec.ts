import type { Taint } from '../../config/ibm-roks/pool-schema';
import { OWNER_LABEL } from '../../config/ibm-roks/pools';
import type { RootKey } from './step-inputs';

export interface PoolSpec {
  /** Part of the pool's address, so not a reference. */
  readonly name: string;
  readonly flavor: string;
  readonly workersPerZone: number;
  readonly zones: readonly { readonly name: string; readonly subnetId: string }[];
  readonly operatingSystem: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly taints: readonly Taint[];
  /** Workers per zone. Left out, the pool keeps `workersPerZone`. */
  readonly autoscaling?: { readonly min: number; readonly max: number };
  readonly secondaryStorage?: string;
  readonly bootVolumeKms?: RootKey;
  readonly securityGroups: readonly string[];
  readonly entitlement?: string;
}

interface PoolArguments {
  flavor: string;
  zones: { name: string; subnetId: string }[];
  taints?: Taint[];
  operatingSystem: string;
  secondaryStorage?: string;
  entitlement?: string;
  crk?: string;
  kmsInstanceId?: string;
  kmsAccountId?: string;
}

/** The arguments that the cluster, for its first pool, shares with a pool resource. */
export function poolArguments(pool: PoolSpec): PoolArguments {
  return {
    flavor: pool.flavor,
    zones: [...pool.zones],
    taints: unlessEmpty(pool.taints),
    operatingSystem: pool.operatingSystem,
    secondaryStorage: pool.secondaryStorage,
    entitlement: pool.entitlement,
    crk: pool.bootVolumeKms?.keyId,
    kmsInstanceId: pool.bootVolumeKms?.instanceId,
    kmsAccountId: pool.bootVolumeKms?.accountId,
  };
}

/** Read only at creation, or replacing the pool under its own name, old workers first. */
export const FIXED_POOL_ATTRIBUTES = [
  'flavor',
  'secondary_storage',
  'entitlement',
  'crk',
  'kms_instance_id',
  'kms_account_id',
  'security_groups',
];

/** Never empty, which also matters: the provider keeps the old labels when it is given none. */
export function poolLabels({ name, labels }: PoolSpec): Record<string, string> {
  return { ...labels, [OWNER_LABEL]: name };
}

export function unlessEmpty<Item>(items: readonly Item[]): Item[] | undefined {
  return items.length > 0 ? [...items] : undefined;
}
