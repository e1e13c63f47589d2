import { RoleAssignment } from '@cdktf/provider-azurerm/lib/role-assignment';
import { UserAssignedIdentity } from '@cdktf/provider-azurerm/lib/user-assigned-identity';
import { Construct } from 'constructs';
import { groupId, type Site } from './site';

export interface ClusterIdentityProps {
  readonly site: Site;
  /** The group of an existing network. */
  readonly networkGroup?: string;
}

/** The managed identity that the installer's MachineSets name, with its roles. */
export class ClusterIdentity extends Construct {
  readonly id: string;

  constructor(scope: Construct, id: string, { site, networkGroup }: ClusterIdentityProps) {
    super(scope, id);
    const { infraID, subscriptionId } = site.cluster;
    const identity = new UserAssignedIdentity(this, 'machines', {
      ...site.placement,
      name: `${infraID}-identity`,
    });
    this.id = identity.id;

    const grant = (name: string, role: string, target: string): void => {
      new RoleAssignment(this, name, {
        // A name that can be worked out lets `recover` find the assignment after a kill.
        name: `\${uuidv5("url", format("%s/${name}", ${identity.principalId}))}`,
        scope: target,
        roleDefinitionName: role,
        principalId: identity.principalId,
        // Spares the check against Entra, which learns of a new identity late.
        principalType: 'ServicePrincipal',
      });
    };
    grant('group', 'Contributor', site.groupId);
    if (networkGroup)
      grant('network', 'Network Contributor', groupId(subscriptionId, networkGroup));
  }
}
