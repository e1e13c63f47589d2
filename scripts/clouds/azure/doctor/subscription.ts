import type { AzureUpiConfig } from '../../../../config/azure-upi';
import { usesPublicZone } from '../../../../config/azure-upi/network';
import { isAtLeast } from '../../../../config/install-config/release';
import { usesClusterIdentity } from '../../../../constructs/azure/machine-spec';
import { API } from '../api-versions';
import type { Arm } from '../arm';
import { MACHINES_NEED_NO_ROLE } from '../identity/assignments';
import { GRANT_ROLES, lackingActions } from '../permissions';
import { forEach, problem, type Finding } from '../../../doctor/check';
import { machineGroups } from './machines';

const NAMESPACES = ['Compute', 'Network', 'Storage', 'ManagedIdentity'];
const FEATURES_API = '2021-07-01';

const LINK = 'Microsoft.Network/virtualNetworks/join/action';
const CLUSTER_ACTIONS = [
  'Microsoft.Compute/virtualMachines/write',
  'Microsoft.Network/loadBalancers/write',
  'Microsoft.Network/networkInterfaces/write',
  GRANT_ROLES,
];

/** The provider registers nothing, which would take rights on the whole subscription. */
export async function registrationFindings(arm: Arm, config: AzureUpiConfig): Promise<Finding[]> {
  const providers = `/subscriptions/${arm.subscriptionId}/providers`;
  const findings = await forEach(
    NAMESPACES.map((name) => `Microsoft.${name}`),
    async (namespace) => {
      const found = await arm.get<{ registrationState: string }>(
        `${providers}/${namespace}`,
        API.resources,
      );
      if (found?.registrationState === 'Registered') return [];
      return [
        problem(
          `${namespace} is not registered in the subscription.`,
          `Run: az provider register --namespace ${namespace}`,
        ),
      ];
    },
  );
  if (!machineGroups(config).some(({ encryptionAtHost }) => encryptionAtHost)) return findings;

  const path = `${providers}/Microsoft.Features/providers/Microsoft.Compute/features/EncryptionAtHost`;
  const feature = await arm.get<{ properties: { state: string } }>(path, FEATURES_API);
  if (feature?.properties.state === 'Registered') return findings;
  const remedy = 'Run: az feature register --namespace Microsoft.Compute --name EncryptionAtHost';
  return [...findings, problem('The feature EncryptionAtHost is not registered.', remedy)];
}

/** A sample of the actions of a deploy, by the scope on which it needs them. */
function neededActions(arm: Arm, config: AzureUpiConfig): [string, string[]][] {
  const { installConfig } = config;
  const { azure } = installConfig.platform;
  const {
    resourceGroupName: own,
    networkResourceGroupName: network,
    baseDomainResourceGroupName: dns,
  } = azure;
  const needs: [string, string[]][] = [
    own
      ? [arm.groupId(own), CLUSTER_ACTIONS]
      : [
          `/subscriptions/${arm.subscriptionId}`,
          ['Microsoft.Resources/subscriptions/resourceGroups/write', ...CLUSTER_ACTIONS],
        ],
  ];
  if (network && azure.virtualNetwork) {
    const id = arm.resourceId(network, 'Microsoft.Network/virtualNetworks', azure.virtualNetwork);
    needs.push([
      id,
      [
        'Microsoft.Network/virtualNetworks/subnets/join/action',
        ...(azure.userProvisionedDNS === 'Enabled' ? [] : [LINK]),
      ],
    ]);
    const isOld = !isAtLeast(config.openshiftVersion, MACHINES_NEED_NO_ROLE);
    if (isOld && machineGroups(config).some(usesClusterIdentity)) needs.push([id, [GRANT_ROLES]]);
  }
  for (const id of config.privateDnsLinks) needs.push([id, [LINK]]);
  if (dns && usesPublicZone(installConfig)) {
    const id = arm.resourceId(dns, 'Microsoft.Network/dnsZones', installConfig.baseDomain);
    needs.push([id, ['Microsoft.Network/dnsZones/CNAME/write']]);
  }
  return needs;
}

export function permissionFindings(arm: Arm, config: AzureUpiConfig): Promise<Finding[]> {
  return forEach(neededActions(arm, config), async ([scope, actions]) => {
    const lacking = await lackingActions(arm, scope, actions);
    if (lacking.length === 0) return [];
    const roles = [
      ...(lacking.some((action) => action !== GRANT_ROLES) ? ['Contributor'] : []),
      ...(lacking.includes(GRANT_ROLES) ? ['Role Based Access Control Administrator'] : []),
    ];
    return [
      problem(
        `This identity lacks ${lacking.join(', ')} on ${scope}.`,
        `Grant it ${roles.join(' and ')} there.`,
      ),
    ];
  });
}
