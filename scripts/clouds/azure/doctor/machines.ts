import type { AzureUpiConfig } from '../../../../config/azure-upi';
import { machinesOf, poolOf, type Machines } from '../../../../config/azure-upi/pools';

export interface MachineGroup extends Machines {
  /** As in the machines' names. */
  readonly role: 'master' | 'bootstrap' | 'worker' | 'infra';
  readonly count: number;
}

/** All the machines that run at once during an install. */
export function machineGroups({ installConfig, bootstrap, infra }: AzureUpiConfig): MachineGroup[] {
  const masters = machinesOf(installConfig, 'master');
  const workers = machinesOf(installConfig, 'worker');
  const groups: MachineGroup[] = [
    { ...masters, role: 'master', count: poolOf(installConfig, 'master').replicas },
    { ...masters, role: 'bootstrap', count: 1, type: bootstrap.type || masters.type, zones: [] },
    { ...workers, role: 'worker', count: poolOf(installConfig, 'worker').replicas },
    {
      ...workers,
      role: 'infra',
      count: infra?.replicas ?? 0,
      type: infra?.type || workers.type,
      zones: infra?.zones?.length ? infra.zones.filter(Boolean) : workers.zones,
    },
  ];
  return groups.filter(({ count }) => count > 0);
}
