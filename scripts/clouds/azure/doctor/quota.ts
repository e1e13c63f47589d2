import { API } from '../api-versions';
import { ArmError, type Arm } from '../arm';
import { problem, warning, type Finding } from '../../../doctor/check';
import type { MachineSources, MachinesToCome } from './machines';
import type { Sizes } from './sizes';

interface Usage {
  readonly name: { readonly value: string; readonly localizedValue: string };
  readonly currentValue: number;
  readonly limit: number;
}

/** The quota that counts every family together. */
const REGIONAL = 'cores';

export async function quotaFindings(
  arm: Arm,
  config: MachineSources,
  { groups, replacedSizes }: MachinesToCome,
  sizes: Sizes,
): Promise<Finding[]> {
  const { region } = config.installConfig.platform.azure;
  // Azure counts the machines that exist as in use, so those that go give their share back.
  const freed = replacedSizes.map((type) => ({ type, count: -1 }));
  const needed = new Map<string, number>();
  for (const { type, count } of [...groups, ...freed]) {
    const size = sizes(type);
    for (const quota of size ? [REGIONAL, size.family.toLowerCase()] : []) {
      needed.set(quota, (needed.get(quota) ?? 0) + count * Number(size?.capabilities.vCPUs));
    }
  }

  const path = `/subscriptions/${arm.subscriptionId}/providers/Microsoft.Compute/locations/${region}/usages`;
  const usages = await arm.list<Usage>(path, API.compute).catch((error: unknown) => {
    // Roles on the cluster's groups are enough to deploy, and do not reach this list.
    if (error instanceof ArmError && error.status === 403) return undefined;
    throw error;
  });
  if (!usages) {
    const remedy = 'To have it checked, grant Microsoft.Compute/locations/usages/read.';
    return [warning(`The vCPU quota of ${region} cannot be read.`, remedy)];
  }
  return usages.flatMap(({ name, currentValue, limit }) => {
    const need = needed.get(name.value.toLowerCase()) ?? 0;
    if (need <= 0 || currentValue + need <= limit) return [];
    return problem(
      `The install needs ${need} of "${name.localizedValue}" in ${region}, where ${currentValue} of ${limit} are in use.`,
      `Have the quota raised to ${currentValue + need} or more, or choose other sizes.`,
    );
  });
}
