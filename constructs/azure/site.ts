import type { ClusterRef } from './contract';

/** Where a cluster's resources go. */
export interface Site {
  readonly cluster: ClusterRef;
  readonly groupId: string;
  /** The arguments that nearly every resource takes. */
  readonly placement: {
    readonly resourceGroupName: string;
    readonly location: string;
    readonly tags: Record<string, string>;
  };
}

export function groupId(subscriptionId: string, group: string): string {
  return `/subscriptions/${subscriptionId}/resourceGroups/${group}`;
}

export function identityId(subscriptionId: string, group: string, name: string): string {
  return `${groupId(subscriptionId, group)}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/${name}`;
}
