import type { AzureUpiConfig } from '../../../../config/azure-upi';
import { clusterGroupName } from '../../../../config/azure-upi/names';
import {
  architectureOf,
  machinesOf,
  poolOf,
  type Machines,
} from '../../../../config/azure-upi/pools';
import type { DefaultSizes } from '../../../../config/azure-upi/sizes';
import { API } from '../api-versions';
import type { Arm } from '../arm';
import { defaultSizesOf, hasBooted, sizeOf, type Vm } from '../machines';

export type MachineSources = Pick<AzureUpiConfig, 'installConfig' | 'bootstrap' | 'infra'>;

export interface MachineGroup extends Machines {
  /** As in the machines' names. */
  readonly role: 'master' | 'bootstrap' | 'worker' | 'infra';
  readonly count: number;
}

/** All the machines that run at once during an install. */
export function machineGroups(
  { installConfig, bootstrap, infra }: MachineSources,
  defaults?: DefaultSizes,
): MachineGroup[] {
  const masters = machinesOf(installConfig, 'master', defaults);
  const workers = machinesOf(installConfig, 'worker', defaults);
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

export interface MachinesToCome {
  /** Whether the control plane has taken over from the bootstrap machine. */
  readonly isRunning: boolean;
  readonly groups: readonly MachineGroup[];
  /** The size of each VM from an earlier attempt that the deploy deletes to make way for them. */
  readonly replacedSizes: readonly string[];
}

/** What a deploy would add to the machines that the cluster has. */
export async function machinesToCome(
  arm: Arm,
  config: MachineSources,
  infraID: string,
): Promise<MachinesToCome> {
  const { installConfig } = config;
  const group = clusterGroupName(infraID, installConfig.platform.azure.resourceGroupName);
  const existing = await arm.list<Vm>(
    `${arm.groupId(group)}/providers/Microsoft.Compute/virtualMachines`,
    API.compute,
  );
  const withRole = (role: MachineGroup['role']): Vm[] =>
    existing.filter(({ name }) => name.startsWith(`${infraID}-${role}`));
  const booted = withRole('master').filter(hasBooted);
  const isStarted = booted.length > 0;
  // Until a master has booted the bootstrap machine may be made anew, and from then on never.
  const replaced = [
    ...withRole('master').filter((vm) => !hasBooted(vm)),
    ...(isStarted ? [] : withRole('bootstrap')),
  ];
  const kept = {
    master: booted.length,
    bootstrap: isStarted ? 1 : 0,
    worker: withRole('worker').length,
    infra: withRole('infra').length,
  };
  return {
    isRunning: isStarted && withRole('bootstrap').length === 0,
    groups: machineGroups(config, defaultSizesOf(architectureOf(installConfig), booted))
      .map((machines) => ({ ...machines, count: machines.count - kept[machines.role] }))
      .filter(({ count }) => count > 0),
    replacedSizes: replaced.map(sizeOf),
  };
}
