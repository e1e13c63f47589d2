import { STACK_HUB, type AzureCloudName } from '../install-config/azure-cloud';
import type { Report } from '../kind';
import type { TagTarget } from './target';

/** The keys of `platform.azure` that decide the tags. */
export interface AzureSharing {
  readonly region: string;
  readonly cloudName?: AzureCloudName | '';
  readonly armEndpoint?: string;
  readonly resourceGroupName?: string;
  readonly baseDomainResourceGroupName?: string;
  readonly networkResourceGroupName?: string;
  readonly virtualNetwork?: string;
}

export interface AzureTarget extends TagTarget<'resource group' | 'virtual network'> {
  /** The resource group that it is, or lies in. */
  readonly group: string;
}

export const CLUSTER_KEY_PREFIX = 'kubernetes.io_cluster';

/** What `openshift-install destroy cluster` reads from the group, by the field that it repeats. */
export const METADATA_KEYS = {
  region: 'openshift_region',
  baseDomainResourceGroupName: 'openshift_basedomainRG',
  networkResourceGroupName: 'openshift_networkRG',
} as const;

/** Reports settings that cannot be tagged safely. Paths start below `platform.azure`. */
export function checkAzureSharing(azure: AzureSharing, report: Report): void {
  for (const field of ['networkResourceGroupName', 'baseDomainResourceGroupName'] as const) {
    if (azure[field] && azure[field].toLowerCase() === azure.resourceGroupName?.toLowerCase()) {
      report(
        ['resourceGroupName'],
        `This is also the ${field}, and destroying the cluster deletes its whole group.`,
        'Give the cluster an empty group of its own, or leave resourceGroupName out.',
      );
    }
  }
  if (azure.virtualNetwork && !azure.networkResourceGroupName) {
    const remedy = 'Name the resource group that holds virtualNetwork.';
    report(['networkResourceGroupName'], 'Missing.', remedy);
  }
  if (azure.cloudName === STACK_HUB && !azure.armEndpoint) {
    report(['armEndpoint'], 'Missing.', "Give the URL of the Stack Hub's Resource Manager.");
  } else if (azure.cloudName !== STACK_HUB && azure.armEndpoint) {
    const remedy = `Remove it, or set cloudName: ${STACK_HUB}.`;
    report(['armEndpoint'], 'Only Azure Stack Hub takes this.', remedy);
  }
}

/** The existing resources that a cluster uses, with the installer's tags for them. */
export function azureTargets(azure: AzureSharing, infraID: string): AzureTarget[] {
  const key = `${CLUSTER_KEY_PREFIX}.${infraID}`;
  const { resourceGroupName: group, networkResourceGroupName, virtualNetwork } = azure;
  const targets: AzureTarget[] = [];
  if (group) {
    const tags: Record<string, string> = { [key]: 'owned' };
    for (const [field, metadataKey] of Object.entries(METADATA_KEYS)) {
      const value = azure[field as keyof typeof METADATA_KEYS];
      if (value) tags[metadataKey] = value;
    }
    targets.push({ type: 'resource group', name: group, group, tags });
  }
  // On Stack Hub the installer's destroy cannot find shared tags, so it writes none.
  if (virtualNetwork && networkResourceGroupName && azure.cloudName !== STACK_HUB) {
    targets.push({
      type: 'virtual network',
      name: virtualNetwork,
      group: networkResourceGroupName,
      tags: { [key]: 'shared' },
    });
  }
  return targets;
}
