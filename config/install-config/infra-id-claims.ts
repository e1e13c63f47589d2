import type { Claim } from '../kind';

/** Tags and names tell a cluster by its infra ID, so two stacks with one ID remove each other's. */
export function infraIdClaims(
  infraID: string | undefined,
  platform: string,
  subscriptionId?: string,
): Claim[] {
  const place = subscriptionId ? `in ${subscriptionId.toLowerCase()}` : `on ${platform}`;
  return infraID ? [{ field: 'infraID', what: `the cluster ${infraID} ${place}` }] : [];
}
