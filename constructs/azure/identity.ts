import { RoleAssignment } from '@cdktf/provider-azurerm/lib/role-assignment';
import { UserAssignedIdentity } from '@cdktf/provider-azurerm/lib/user-assigned-identity';
import { Construct } from 'constructs';
import { hcl, quoted, type Expression } from '../core/expression';
import { groupId } from './resource-ids';
import type { Destination } from './destination';

export interface ClusterIdentityProps {
  readonly destination: Destination;
  /** The group of an existing network. */
  readonly networkGroup?: string;
}

/** The managed identity that the installer's MachineSets name. The kubelet pulls from ACR with it. */
export class ClusterIdentity extends Construct {
  readonly id: string;
  readonly principalId: string;
  readonly clientId: string;
  private readonly identity: UserAssignedIdentity;

  constructor(
    scope: Construct,
    id: string,
    private readonly props: ClusterIdentityProps,
  ) {
    super(scope, id);
    const { cluster, placement } = props.destination;
    this.identity = new UserAssignedIdentity(this, 'machines', {
      ...placement,
      name: `${cluster.infraID}-identity`,
    });
    this.id = this.identity.id;
    this.principalId = this.identity.principalId;
    this.clientId = this.identity.clientId;
  }

  /** Adds the assignments that a state of release 0.1.0 holds. Other clusters have none of them. */
  keepFormerRoles(isKept: Expression): RoleAssignment[] {
    const { destination, networkGroup } = this.props;
    const grant = (name: string, role: string, target: string): RoleAssignment => {
      const assignment = new RoleAssignment(this, name, {
        // A name that can be worked out lets `recover` find the assignment after a kill.
        name: String(
          hcl`uuidv5("url", format("%s/%s", ${this.identity}.principal_id, ${quoted(name)}))`,
        ),
        scope: target,
        roleDefinitionName: role,
        principalId: this.principalId,
        // Spares the check against Entra, which learns of a new identity late.
        principalType: 'ServicePrincipal',
      });
      assignment.addOverride('count', hcl`${isKept} ? 1 : 0`);
      return assignment;
    };
    const group = grant('group', 'Contributor', destination.groupId);
    if (!networkGroup) return [group];
    const network = groupId(destination.cluster.subscriptionId, networkGroup);
    return [group, grant('network', 'Network Contributor', network)];
  }
}
