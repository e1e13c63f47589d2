import type { AzureUpiConfig } from '../../../../config/azure-upi';
import { clusterGroupName } from '../../../../config/azure-upi/names';
import { API } from '../api-versions';
import type { Arm } from '../arm';
import { problem, type Finding } from '../../../doctor/check';
import { machineGroups, type MachineGroup } from './machines';
import type { Sizes } from './sizes';

interface Usage {
  readonly name: { readonly value: string; readonly localizedValue: string };
  readonly currentValue: number;
  readonly limit: number;
}

/** The quota that counts every family together. */
const REGIONAL = 'cores';

/** The machines that are still to come. Azure counts those that exist as used. */
async function missingMachines(
  arm: Arm,
  config: AzureUpiConfig,
  infraID: string,
): Promise<MachineGroup[]> {
  const group = clusterGroupName(infraID, config.installConfig.platform.azure.resourceGroupName);
  const existing = await arm.list(
    `${arm.groupId(group)}/providers/Microsoft.Compute/virtualMachines`,
    API.compute,
  );
  const have = (role: string): number =>
    existing.filter(({ name }) => name.startsWith(`${infraID}-${role}`)).length;
  return machineGroups(config).map((machines) => {
    // No bootstrap machine is added to masters.
    const isPast = machines.role === 'bootstrap' && have('master') > 0;
    return { ...machines, count: isPast ? 0 : Math.max(machines.count - have(machines.role), 0) };
  });
}

export async function quotaFindings(
  arm: Arm,
  config: AzureUpiConfig,
  sizes: Sizes,
  infraID: string,
): Promise<Finding[]> {
  const { region } = config.installConfig.platform.azure;
  const needed = new Map<string, number>();
  for (const { type, count } of await missingMachines(arm, config, infraID)) {
    const size = sizes(type);
    for (const quota of size && count > 0 ? [REGIONAL, size.family.toLowerCase()] : []) {
      needed.set(quota, (needed.get(quota) ?? 0) + count * Number(size?.capabilities.vCPUs));
    }
  }

  const path = `/subscriptions/${arm.subscriptionId}/providers/Microsoft.Compute/locations/${region}/usages`;
  return (await arm.list<Usage>(path, API.compute)).flatMap(({ name, currentValue, limit }) => {
    const need = needed.get(name.value.toLowerCase());
    if (need === undefined || currentValue + need <= limit) return [];
    return problem(
      `The install needs ${need} of "${name.localizedValue}" in ${region}, where ${currentValue} of ${limit} are in use.`,
      `Have the quota raised to ${currentValue + need} or more, or choose other sizes.`,
    );
  });
}
