import type { Path } from '../problems';
import type { InstallConfig, Pool } from './schema';

export interface PlacedPool {
  readonly role: 'master' | 'worker';
  /** Below `installConfig`. */
  readonly path: Path;
  readonly pool: Pool;
}

/** The control plane and the compute pools, with those that the installer implies. */
export function poolsOf({ controlPlane = {}, compute = [] }: InstallConfig): PlacedPool[] {
  const workers = compute.length > 0 ? compute : [{ name: 'worker' }];
  return [
    { role: 'master', path: ['controlPlane'], pool: controlPlane },
    ...workers.map((pool, index) => ({ role: 'worker' as const, path: ['compute', index], pool })),
  ];
}
