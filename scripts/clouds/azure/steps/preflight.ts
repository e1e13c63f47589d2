import { UserError } from '../../../../config/problems';
import type { PreflightInput } from '../../../../constructs/azure/contract';
import { Arm } from '../arm';
import { networkProblems } from '../existing-network';
import { readSecrets } from '../installer/secrets';
import { publicDnsProblems } from '../public-dns';

/** Finds what would stop the install, before anything is created. */
export async function run(input: PreflightInput): Promise<void> {
  const { subscriptionId, existingNetwork, installConfig } = input;
  readSecrets(input, subscriptionId);

  const arm = await Arm.connect({
    cloudName: installConfig.platform.azure.cloudName,
    subscriptionId,
  });
  const network = existingNetwork && (await networkProblems(arm, existingNetwork, input));
  for (const warning of network?.warnings ?? []) console.log(`Warning: ${warning}`);
  const problems = [
    ...(network?.problems ?? []),
    ...(await publicDnsProblems(arm, installConfig, input.infraID)),
  ];
  if (problems.length > 0) throw new UserError(problems.join('\n'));
}
