import { parse } from 'yaml';
import { clusterGroupName } from '../../../config/azure-upi/names';
import type { AzureUpiConfig } from '../../../config/azure-upi/schema';
import type { Arm } from './arm';
import { findMasters, hasBooted } from './machines';

/**
 * Rules that a cluster which already runs may break and cannot come to meet. At synth they would
 * lock it out of plan and destroy, so they hold only until a master has booted.
 */
export async function newClusterProblems(
  arm: Arm,
  config: Pick<AzureUpiConfig, 'installConfig' | 'credentialManifests'>,
  infraID: string,
): Promise<string[]> {
  const { resourceGroupName } = config.installConfig.platform.azure;
  const problems: string[] = [];
  // The ID goes into the installer's manifests without quotes, and Kubernetes reads YAML 1.1.
  if (parse(infraID, { version: '1.1' }) !== infraID) {
    problems.push(
      `Kubernetes would not read the infraID "${infraID}" as text. Choose another, such as ${infraID}-x7k2p.`,
    );
  }
  if (config.credentialManifests && !resourceGroupName) {
    problems.push(
      "credentialManifests needs installConfig.platform.azure.resourceGroupName: ccoctl makes the cluster's group, and the operators' roles apply only there. Give ccoctl's --installation-resource-group-name, which defaults to its --name.",
    );
  }
  if (problems.length === 0) return [];
  const group = clusterGroupName(infraID, resourceGroupName);
  return (await findMasters(arm, { group, infraID })).some(hasBooted) ? [] : problems;
}
