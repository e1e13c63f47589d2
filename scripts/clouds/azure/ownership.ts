import type { InstallConfig } from '../../../config/azure-upi/install-config-schema';
import { securityGroupName, TERRAFORM_TAG } from '../../../config/azure-upi/names';
import { DOMAIN_TAG, STATE_TAG } from '../../../config/azure-upi/own-tags';
import { UserError } from '../../../config/problems';
import { foreignMarkMessage } from '../../../constructs/azure/foreign';
import type { Claim, StateMark } from '../../../constructs/azure/step-inputs';
import { API } from './api-versions';
import type { Arm, ArmResource } from './arm';
import { ownersOf } from './inventory';
import { findMasters, type ClusterName, type Vm } from './machines';

const ACCOUNTS = 'Microsoft.Storage/storageAccounts';

/**
 * The marks of the states that created what a cluster has in one of its groups. An existing group
 * has no mark itself, but soon holds the security group or the storage account.
 */
export async function marksOn(
  arm: Arm,
  { group, infraID }: ClusterName,
  vms: readonly Vm[] | Promise<readonly Vm[]> = [],
): Promise<string[]> {
  const securityGroups = 'Microsoft.Network/networkSecurityGroups';
  const [masters, found, securityGroup, accounts] = await Promise.all([
    vms,
    arm.get(arm.groupId(group), API.resources),
    arm.get(arm.resourceId(group, securityGroups, securityGroupName(infraID)), API.network),
    arm.list(`${arm.groupId(group)}/providers/${ACCOUNTS}`, API.storage),
  ]);
  // A policy may have copied an earlier mark to the accounts that the cluster made itself.
  const parts = [
    found,
    securityGroup,
    ...accounts.filter(({ tags }) => tags?.[TERRAFORM_TAG]),
    ...masters,
  ];
  const marks = parts.flatMap((part) =>
    ownersOf(part?.tags).includes(infraID) ? (part?.tags?.[STATE_TAG] ?? []) : [],
  );
  return [...new Set(marks)];
}

/**
 * Says so if the cluster's names have passed to another state. A plan checks that too, but it may
 * have been made long before its steps run.
 */
export async function foreignMarkProblem(
  arm: Arm,
  cluster: ClusterName,
  claim: StateMark,
): Promise<string | undefined> {
  if (!claim) return undefined;
  const marks = await marksOn(arm, cluster, findMasters(arm, cluster));
  const theirs = marks.find((found) => found !== claim.mark);
  return theirs && foreignMarkMessage(cluster.infraID, theirs, claim.address);
}

export async function refuseForeignMark(
  arm: Arm,
  cluster: ClusterName,
  claim: StateMark,
): Promise<void> {
  const problem = await foreignMarkProblem(arm, cluster, claim);
  if (problem) throw new UserError(problem);
}

/** Throws if what stands under a cluster's names was created by another state. */
export async function refuseOthersCluster(
  arm: Arm,
  cluster: ClusterName,
  masters: readonly Vm[],
  { mark, address, predatesMarks }: Claim,
): Promise<void> {
  const marks = await marksOn(arm, cluster, masters);
  const theirs = marks.find((found) => found !== mark);
  if (theirs) throw new UserError(foreignMarkMessage(cluster.infraID, theirs, address));
  if (marks.length > 0 || masters.length === 0 || predatesMarks) return;
  throw new UserError(
    `The cluster ${cluster.infraID} has masters, but nothing shows that this state created it. Use the backend that holds its state, or give a copied file another name and infraID. If this state did create it, give a master the tag ${STATE_TAG}=${mark}.`,
  );
}

/** Other states' clusters of the same domain and region, as a deploy from an empty state meets them. */
export async function twinProblems(
  arm: Arm,
  { metadata, baseDomain, platform }: InstallConfig,
  infraID: string,
  { mark }: Claim,
): Promise<string[]> {
  const domain = `${metadata.name}.${baseDomain}`.toLowerCase();
  const all = (type: string): Promise<ArmResource[]> => {
    const filter = encodeURIComponent(`resourceType eq '${type}'`);
    return arm.list(
      `/subscriptions/${arm.subscriptionId}/resources?$filter=${filter}`,
      API.resources,
    );
  };
  const [accounts, zones] = await Promise.all([
    all(ACCOUNTS),
    all('Microsoft.Network/privateDnsZones'),
  ]);
  // A cluster with DNS of its own has no zone, and one of release 0.1.0 has no such tag.
  const signs = [
    ...accounts.filter(({ tags }) => tags?.[DOMAIN_TAG]?.toLowerCase() === domain),
    ...zones.filter(({ name }) => name.toLowerCase() === domain),
  ];
  const groups = new Map(
    signs.flatMap(({ id, tags }) => ownersOf(tags).map((owner) => [owner, id.split('/')[4] ?? ''])),
  );
  groups.delete(infraID);

  const problems: string[] = [];
  for (const [other, group] of groups) {
    // An existing group may lie in another region than the account in it.
    const account = accounts.find(
      (one) => signs.includes(one) && ownersOf(one.tags).includes(other),
    );
    const location = (account ?? (await arm.get(arm.groupId(group), API.resources)))?.location;
    if (location !== platform.azure.region) continue;
    // An edit of the infra ID before the masters exist leaves this state's own first attempt.
    if ((await marksOn(arm, { group, infraID: other })).includes(mark)) continue;
    problems.push(
      `The group ${group} already holds a cluster ${domain}, ${other}, which this state did not create. Use the backend that holds its state, or choose another name. If a killed deploy lost the state, run the command recover.`,
    );
  }
  return problems;
}
