import { RoleAssignment } from '@cdktf/provider-azurerm/lib/role-assignment';
import { UserAssignedIdentity } from '@cdktf/provider-azurerm/lib/user-assigned-identity';
import { Construct } from 'constructs';
import { hcl, quoted } from '../core/expression';
import { groupId } from './resource-ids';
import type { Destination } from './destination';

export interface ClusterIdentityProps {
  readonly destination: Destination;
  /** The group of an existing network. */
  readonly networkGroup?: string;
}

/** The managed identity that the installer's MachineSets name, with its roles. */
export class ClusterIdentity extends Construct {
  readonly id: string;
  readonly principalId: string;
  readonly clientId: string;

  constructor(scope: Construct, id: string, { destination, networkGroup }: ClusterIdentityProps) {
    super(scope, id);
    const { infraID, subscriptionId } = destination.cluster;
    const identity = new UserAssignedIdentity(this, 'machines', {
      ...destination.placement,
      name: `${infraID}-identity`,
    });
    this.id = identity.id;
    this.principalId = identity.principalId;
    this.clientId = identity.clientId;

    const grant = (name: string, role: string, target: string): void => {
      new RoleAssignment(this, name, {
        // A name that can be worked out lets `recover` find the assignment after a kill.
        name: String(
          hcl`uuidv5("url", format("%s/%s", ${identity}.principal_id, ${quoted(name)}))`,
        ),
        scope: target,
        roleDefinitionName: role,
        principalId: identity.principalId,
        // Spares the check against Entra, which learns of a new identity late.
        principalType: 'ServicePrincipal',
      });
    };
    grant('group', 'Contributor', destination.groupId);
    if (networkGroup)
      grant('network', 'Network Contributor', groupId(subscriptionId, networkGroup));
  }
}
