import { clusterGroupName } from '../../../../config/azure-upi/names';
import { UserError } from '../../../../config/problems';
import type { PreflightInput } from '../../../../constructs/azure/contract';
import { Arm } from '../arm';
import { offeredSizes } from '../doctor/sizes';
import { networkProblems } from '../existing-network';
import { rehearseManifests } from '../installer/generate';
import { readSecrets } from '../installer/secrets';
import { machineProblems } from '../machine-problems';
import { findMasters, hasBooted } from '../machines';
import { newClusterProblems } from '../new-cluster';
import { publicDnsProblems } from '../public-dns';

/** Finds what would stop the install, before anything is created. */
export async function run(input: PreflightInput): Promise<void> {
  const { subscriptionId, infraID, existingNetwork, installConfig } = input;
  const { cloudName, region, resourceGroupName } = installConfig.platform.azure;
  const group = clusterGroupName(infraID, resourceGroupName);
  const cluster = { cloudName, subscriptionId, infraID, group };
  const arm = await Arm.connect(cluster);
  // The step also runs for a cluster whose state was lost, which needs no manifests any more.
  const isStarted = (await findMasters(arm, cluster)).some(hasBooted);
  const secrets = isStarted ? undefined : readSecrets(input, subscriptionId);

  const [rules, network, dns, machines, sizes] = await Promise.all([
    newClusterProblems(arm, input, infraID),
    existingNetwork && networkProblems(arm, existingNetwork, input),
    publicDnsProblems(arm, installConfig, infraID),
    machineProblems(arm, input, infraID),
    offeredSizes(arm, region),
  ]);
  for (const warning of [...(network?.warnings ?? []), ...machines.warnings]) {
    console.log(`Warning: ${warning}`);
  }
  const problems = [...rules, ...(network?.problems ?? []), ...dns, ...machines.problems];
  if (problems.length > 0) throw new UserError(problems.join('\n'));
  if (!secrets) return;

  console.log('Letting the installer judge the install-config.');
  await rehearseManifests({ ...input, cluster, secrets, sizes, sshKey: installConfig.sshKey });
}
