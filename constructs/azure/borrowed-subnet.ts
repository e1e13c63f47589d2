import { SubnetNetworkSecurityGroupAssociation } from '@cdktf/provider-azurerm/lib/subnet-network-security-group-association';
import type { NetworkSecurityGroup } from '@cdktf/provider-azurerm/lib/network-security-group';
import type { Construct } from 'constructs';
import { addressOf, hcl, localValue } from '../core/expression';
import { Step } from '../core/step';
import { foreignGroupMessage } from './foreign';
import type { ClusterRef } from './step-inputs';
import { azureSteps } from './steps';

export interface BorrowedSubnetProps {
  readonly cluster: ClusterRef;
  readonly subnetId: string;
  readonly securityGroup: NetworkSecurityGroup;
  readonly isAttached: boolean;
}

/**
 * Puts the cluster's security group on an existing subnet. The provider detaches whichever group
 * it finds there, so it is stopped once someone has put another in its place.
 */
export function secureBorrowedSubnet(
  scope: Construct,
  id: string,
  { cluster, subnetId, securityGroup, isAttached }: BorrowedSubnetProps,
): void {
  const association = isAttached
    ? new SubnetNetworkSecurityGroupAssociation(scope, `${id}_nsg`, {
        subnetId,
        networkSecurityGroupId: securityGroup.id,
        lifecycle: {
          ignoreChanges: ['network_security_group_id'],
          replaceTriggeredBy: [`${addressOf(securityGroup)}.id`],
        },
      })
    : undefined;

  // For the edit to `keep`, in which the association's block is gone and no plan can look at it.
  const blocks: string[] = [];
  const check = new Step(scope, `${id}_check`, {
    step: azureSteps['check-detach'],
    count: association ? 1 : 0,
    input: { cluster, subnetId, blocks },
    triggers: [subnetId, securityGroup.id],
    dependsOn: association && [association],
  });
  if (!association) return;
  blocks.push(addressOf(association), check.address);

  const refusal = localValue(scope, `${id}_refusal`, foreignGroupMessage(subnetId, blocks));
  const isOurs = hcl`lower(${association}.network_security_group_id) == lower(${securityGroup}.id)`;
  // Unlike a condition, a failed conversion stops a destroy too.
  localValue(scope, `${id}_is_ours`, hcl`tobool(${isOurs} ? "true" : ${refusal})`);
}
