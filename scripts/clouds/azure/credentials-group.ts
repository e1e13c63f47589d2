import { credentialsGroupName, isSame } from '../../../config/azure-upi/names';
import type { AzureUpiConfig } from '../../../config/azure-upi/schema';
import type { DestroyInput } from '../../../constructs/azure/step-inputs';
import { API } from './api-versions';
import type { Arm } from './arm';
import { ownersOf, takeInventory, type Listed } from './inventory';
import { GRANT_ROLES, lackingActions } from './permissions';

const KEY = 'credentialsResourceGroupName';
const CREATE_GROUP = 'Microsoft.Resources/subscriptions/resourceGroups/write';
const ACTIONS = ['Microsoft.Storage/storageAccounts/write', GRANT_ROLES];
const CREATE_IDENTITY = 'Microsoft.ManagedIdentity/userAssignedIdentities/write';
const ROLES = 'Contributor and Role Based Access Control Administrator';

export interface CredentialsHome extends Pick<AzureUpiConfig, 'installConfig' | typeof KEY> {
  readonly infraID: string;
  readonly hasIssuer: boolean;
}

/** The scope whose roles and policies will apply to the storage accounts. */
export function scopeOfGroup(arm: Arm, existing?: string): string {
  return existing ? arm.groupId(existing) : `/subscriptions/${arm.subscriptionId}`;
}

async function existingGroupProblems(
  arm: Arm,
  name: string,
  { installConfig, infraID }: CredentialsHome,
): Promise<string[]> {
  const found = await arm.get(arm.groupId(name), API.resources);
  if (!found) return [`The group ${name} does not exist. Create it, or correct ${KEY}.`];
  const { azure } = installConfig.platform;
  // Whoever names the cluster's own group has chosen to do without a second one.
  if (isSame(name, azure.resourceGroupName)) return [];
  const other = ownersOf(found.tags).find((owner) => owner !== infraID);
  if (other) return [`The group ${name} belongs to the cluster ${other}. Name another in ${KEY}.`];
  const withRoles = [azure.networkResourceGroupName, azure.baseDomainResourceGroupName];
  if (installConfig.credentialsMode !== 'Manual' || !withRoles.some((one) => isSame(name, one)))
    return [];
  return [`ccoctl gives the components roles on the group ${name}. Name another in ${KEY}.`];
}

/** What would keep a new cluster's credentials from having a group that no component reaches. */
export async function credentialsGroupProblems(arm: Arm, home: CredentialsHome): Promise<string[]> {
  const existing = home[KEY];
  const scope = scopeOfGroup(arm, existing);
  const lacking = await lackingActions(arm, scope, [
    ...(existing ? [] : [CREATE_GROUP]),
    ...ACTIONS,
    ...(home.hasIssuer ? [CREATE_IDENTITY] : []),
  ]);
  if (lacking.length === 0) return existing ? existingGroupProblems(arm, existing, home) : [];
  const need = `this identity needs ${lacking.join(', ')} on ${scope}. Grant it ${ROLES} there`;
  return [
    existing
      ? `To keep the cluster's credentials in ${existing}, ${need}.`
      : `The cluster's credentials get a second group, ${credentialsGroupName(home.infraID)}, out of its components' reach. To make and use it, ${need}, or on an existing group that you name in ${KEY}.`,
  ];
}

/** What Terraform would find in the created group when it comes to delete it. */
export async function strangersAmongCredentials(arm: Arm, input: DestroyInput): Promise<Listed[]> {
  const { cluster, createdCredentialsGroup: group } = input;
  if (!group) return [];
  const { made, strangers } = await takeInventory(arm, {
    ...input,
    cluster: { ...cluster, group },
  });
  return [...made, ...strangers];
}
