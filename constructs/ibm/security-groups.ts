import { Token, type ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import { hcl } from '../core/expression';
import { repairedWhen } from '../core/observation';
import { Step } from '../core/step';
import { instanceKey } from './references';
import type { RunningCluster } from './running-cluster';
import { onceSaved } from './saved-state';
import { groupTarget, type GroupTarget } from './step-inputs';
import { ibmSteps } from './steps';

export interface SecurityGroupsProps {
  readonly cluster: RunningCluster;
  readonly groups: Readonly<Record<GroupTarget, readonly string[]>>;
  readonly after: readonly ITerraformDependable[];
}

/**
 * Attaches groups to what IBM Cloud creates for the cluster. `ibm_is_security_group_target` needs
 * the target's ID: no plan knows the load balancers, and the look-up of a gateway cannot wait for it.
 */
export class SecurityGroups extends Construct {
  readonly done: readonly ITerraformDependable[];

  constructor(scope: Construct, id: string, { cluster, groups, after }: SecurityGroupsProps) {
    super(scope, id);
    const { clusterId } = cluster.target;
    const pairs = groupTarget.options.flatMap((target) =>
      groups[target].map((group) => {
        // A reference keeps its key when the group behind it is replaced.
        const trigger = Token.isUnresolved(group) ? `${clusterId} ${group}` : clusterId;
        return [`${target} ${instanceKey(this, group)}`, { target, group, trigger }] as const;
      }),
    );
    const shared = {
      forEach: Object.fromEntries(pairs),
      input: {
        ...cluster.target,
        vpcId: cluster.resource.vpcId,
        target: hcl`each.value.target`,
        securityGroup: hcl`each.value.group`,
      },
      triggers: hcl`each.value.trigger`,
    };
    const cleanup = new Step(this, 'cleanup', {
      ...shared,
      step: ibmSteps['detach-security-group'],
      current: { listed: pairs.map(([key]) => key) },
    });
    const attached = hcl`${cluster.seen('attachedGroups')}[each.value.target]`;
    this.done = [
      new Step(this, 'attached', {
        ...shared,
        step: ibmSteps['attach-security-group'],
        isObserved: true,
        triggers: repairedWhen(hcl`!contains(${attached}, each.value.group)`, shared.triggers),
        dependsOn: [...onceSaved(this, 'state_saved', pairs, [cleanup]), ...after],
        lifecycle: { replaceTriggeredBy: [`${cleanup.address}[each.key].id`] },
      }),
    ];
  }
}
