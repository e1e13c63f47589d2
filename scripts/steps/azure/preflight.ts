import { UserError } from '../../../config/problems';
import type { PreflightInput } from '../../../constructs/azure/contract';
import { Arm } from '../../azure/arm';
import { networkProblems } from '../../azure/existing-network';
import { readSecrets } from '../../azure/installer/secrets';

/** Finds what would stop the install, before anything is created. */
export async function run(input: PreflightInput): Promise<void> {
  const { subscriptionId, existingNetwork, installConfig } = input;
  readSecrets(input, subscriptionId);
  if (!existingNetwork) return;
  const arm = await Arm.connect({
    cloudName: installConfig.platform.azure.cloudName,
    subscriptionId,
  });
  const problems = await networkProblems(arm, existingNetwork, input);
  if (problems.length > 0) throw new UserError(problems.join('\n'));
}
