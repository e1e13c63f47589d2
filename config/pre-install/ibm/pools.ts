import { inherit } from '../../install-config/inherit';
import { poolsOf, type PlacedPool } from '../pools';
import type { PreInstallOn } from '../schema';
import type { IbmPoolPlatform } from './schema';

export type IbmConfig = PreInstallOn<'ibmcloud'>;

/** A pool with its defaults and what it inherits. */
export interface IbmPool extends PlacedPool {
  readonly replicas: number;
  readonly settings: IbmPoolPlatform & { readonly type: string; readonly zones: string[] };
  readonly subnetsKey: 'controlPlaneSubnets' | 'computeSubnets';
}

const DEFAULT_TYPE = 'bx2-4x16';
const DEFAULT_REPLICAS = 3;
const ZONE_NUMBERS = [1, 2, 3];

export function ibmPools({ installConfig }: IbmConfig): IbmPool[] {
  const { region, defaultMachinePlatform } = installConfig.platform.ibmcloud;
  const builtIn = { type: DEFAULT_TYPE, zones: ZONE_NUMBERS.map((n) => `${region}-${n}`) };
  return poolsOf(installConfig).map((placed) => ({
    ...placed,
    replicas: placed.pool.replicas ?? DEFAULT_REPLICAS,
    settings: { ...builtIn, ...inherit(defaultMachinePlatform, placed.pool.platform?.ibmcloud) },
    subnetsKey: placed.role === 'master' ? 'controlPlaneSubnets' : 'computeSubnets',
  }));
}

export function zoneOfSubnet({ subnetZones = {} }: IbmConfig, name: string): string | undefined {
  return Object.hasOwn(subnetZones, name) ? subnetZones[name] : undefined;
}

/** The names of the pool's existing subnets that lie in a zone. */
export function subnetsIn(config: IbmConfig, pool: IbmPool, zone: string): string[] {
  const listed = config.installConfig.platform.ibmcloud[pool.subnetsKey];
  return [...new Set(listed)].filter((name) => zoneOfSubnet(config, name) === zone);
}
