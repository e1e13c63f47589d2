import { OTHER_WAYS } from '../../../../config/azure-upi/credentials';
import type { InstallConfig } from '../../../../config/azure-upi/install-config-schema';
import { isAtLeast } from '../../../../config/install-config/release';
import { allScopes, sharedScopes } from '../../../../constructs/azure/access-inputs';
import { API } from '../api-versions';
import { ArmError, type Arm } from '../arm';
import { credentialsGroupProblems, scopeOfGroup, type CredentialsHome } from '../credentials-group';
import { GRANT_ROLES, lackingActions } from '../permissions';
import { isKnownRelease, LAST_KNOWN_RELEASE } from './components';
import { ownClientSecret } from './own-principal';

const FIRST_RELEASE = '4.14';
const DEFINE_ROLES = 'Microsoft.Authorization/roleDefinitions/write';
const POLICY_API = '2022-03-01';

export interface NewCluster extends CredentialsHome {
  readonly release: string;
  /** A state of release 0.1.0 began it, with its storage account in its own group. */
  readonly keepsFormerMode?: boolean;
}

interface Restrictions {
  readonly contentEvaluationResult?: {
    readonly policyEvaluations?: readonly {
      readonly policyInfo?: { readonly policyAssignmentId?: string };
      readonly evaluationResult?: string;
      readonly evaluationDetails?: object;
    }[];
  };
}

/** Asks Azure Policy whether it would deny the issuer's account for being public. */
async function policyProblems(arm: Arm, scope: string, location: string): Promise<string[]> {
  const resourceContent = {
    type: 'Microsoft.Storage/storageAccounts',
    location,
    properties: {
      allowBlobPublicAccess: true,
      publicNetworkAccess: 'Enabled',
      networkAcls: { defaultAction: 'Allow' },
    },
  };
  let answer: Restrictions | undefined;
  try {
    const path = `${scope}/providers/Microsoft.PolicyInsights/checkPolicyRestrictions`;
    const resourceDetails = { resourceContent, apiVersion: API.storage };
    answer = await arm.post<Restrictions>(path, POLICY_API, { resourceDetails });
  } catch (error) {
    // Few subscriptions must have this service. The account then tells, still before any machine.
    if (!(error instanceof ArmError)) throw error;
  }
  const aboutAccess = new RegExp(Object.keys(resourceContent.properties).join('|'), 'i');
  return (answer?.contentEvaluationResult?.policyEvaluations ?? [])
    .filter(({ evaluationResult }) => evaluationResult === 'NonCompliant')
    .filter(({ evaluationDetails = {} }) => aboutAccess.test(JSON.stringify(evaluationDetails)))
    .map(
      ({ policyInfo }) =>
        `The policy ${policyInfo?.policyAssignmentId} forbids a public blob, and Microsoft Entra must be able to read the cluster's OIDC issuer. Have a group exempted, and name it in credentialsResourceGroupName. ${OTHER_WAYS}`,
    );
}

async function permissionProblems(
  arm: Arm,
  home: string,
  config: InstallConfig,
): Promise<string[]> {
  const shared = sharedScopes(config, arm.subscriptionId);
  const withOwnRoles = [home, shared.network, shared.zone];
  const problems = [home, ...allScopes(shared)].map(async (scope) => {
    const definesRoles = withOwnRoles.includes(scope);
    const actions = definesRoles ? [DEFINE_ROLES, GRANT_ROLES] : [GRANT_ROLES];
    const lacking = await lackingActions(arm, scope, actions);
    if (lacking.length === 0) return [];
    return `To give the cluster's components their roles, this identity needs ${lacking.join(' and ')} on ${scope}. Grant it User Access Administrator there.`;
  });
  return (await Promise.all(problems)).flat();
}

function releaseProblems({ installConfig, release }: NewCluster): string[] {
  const { featureSet } = installConfig as { featureSet?: unknown };
  if (!isAtLeast(release, FIRST_RELEASE))
    return [`Workload identity needs OpenShift ${FIRST_RELEASE} or later. ${OTHER_WAYS}`];
  if (!isKnownRelease(release)) {
    return [
      `This version of openshift-cdktf knows the components' roles up to OpenShift ${LAST_KNOWN_RELEASE}. Update it. ${OTHER_WAYS}`,
    ];
  }
  if (typeof featureSet !== 'string' || !featureSet.endsWith('NoUpgrade')) return [];
  return [
    `featureSet: ${featureSet} brings Cluster API, for which no identity is made. ${OTHER_WAYS}`,
  ];
}

/** What would keep a cluster that has not booted yet from getting its credentials. */
export async function credentialProblems(arm: Arm, cluster: NewCluster): Promise<string[]> {
  const { installConfig, hasIssuer } = cluster;
  const { resourceGroupName, region } = installConfig.platform.azure;
  const hasRoles = hasIssuer || (installConfig.credentialsMode !== 'Manual' && ownClientSecret());
  const issuerScope = scopeOfGroup(arm, cluster.credentialsResourceGroupName);
  const inAzure = await Promise.all([
    cluster.keepsFormerMode ? [] : credentialsGroupProblems(arm, cluster),
    hasIssuer ? policyProblems(arm, issuerScope, region) : [],
    hasRoles ? permissionProblems(arm, scopeOfGroup(arm, resourceGroupName), installConfig) : [],
  ]);
  return [...(hasIssuer ? releaseProblems(cluster) : []), ...inAzure.flat()];
}
