import type { AzureAccount } from '../../../../config/install-config/azure-cloud';
import { suggest } from '../../../../config/suggest';
import { Arm, ArmError } from '../arm';
import { once, problem, type Check } from '../../../doctor/check';

/** Azure Stack Hub serves this version too. */
const SUBSCRIPTIONS_API = '2016-06-01';

export type Connect = () => Promise<Arm>;

/** Signs in and finds the subscription and the region, which every other check builds on. */
export function accountCheck(
  account: AzureAccount,
  region: string,
  dependents: (connect: Connect) => Check[],
): Check {
  const connect = once(() => Arm.connect(account));
  const credentials = async (): ReturnType<Check['run']> => {
    const arm = await connect();
    const remedy =
      'Check subscriptionId or ARM_SUBSCRIPTION_ID, and that this principal has a role there.';
    try {
      const found = await arm.get<{ state: string }>(
        `/subscriptions/${arm.subscriptionId}`,
        SUBSCRIPTIONS_API,
      );
      // The other states, such as PastDue, still allow changes.
      if (found && !['Disabled', 'Deleted', 'Warned'].includes(found.state)) return [];
      return [
        problem(`The subscription ${arm.subscriptionId} is ${found?.state ?? 'unknown'}.`, remedy),
      ];
    } catch (error) {
      if (error instanceof ArmError) return [problem(error.message, remedy)];
      throw error;
    }
  };
  const regions = async (): ReturnType<Check['run']> => {
    const arm = await connect();
    const all = await arm.list(`/subscriptions/${arm.subscriptionId}/locations`, SUBSCRIPTIONS_API);
    const names = all.map(({ name }) => name.toLowerCase());
    if (names.includes(region.toLowerCase())) return [];
    return [problem(`The subscription has no region ${region}.`, suggest(region, names))];
  };
  return {
    title: 'Azure credentials',
    run: credentials,
    dependents: [{ title: 'Region', run: regions, dependents: dependents(connect) }],
  };
}
