import type { ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import { Step, type UntypedStepProps } from '../core/step';
import type { RunningCluster } from './running-cluster';
import type { GroupTarget, SecurityGroupInput } from './step-inputs';

export interface SecurityGroupsProps {
  readonly cluster: RunningCluster;
  /** The IDs become part of the addresses, so they are not references. */
  readonly groups: Readonly<Record<GroupTarget, readonly string[]>>;
  readonly after: readonly ITerraformDependable[];
}

const TARGETS = ['loadBalancers', 'masterGateway', 'apiGateway', 'registryGateway'] as const;

/** Attaches groups to what IBM Cloud creates for the cluster, whose number no plan can know. */
export class SecurityGroups extends Construct {
  readonly done: readonly ITerraformDependable[];

  constructor(scope: Construct, id: string, { cluster, groups, after }: SecurityGroupsProps) {
    super(scope, id);
    const pairs = TARGETS.flatMap((target) =>
      groups[target].map((group) => [`${target} ${group}`, { target, group }] as const),
    );
    const shared: Omit<UntypedStepProps<SecurityGroupInput>, 'run'> = {
      forEach: Object.fromEntries(pairs),
      input: {
        ...cluster.target,
        vpcId: cluster.resource.vpcId,
        target: '${each.value.target}' as GroupTarget,
        securityGroup: '${each.value.group}',
      },
      triggers: cluster.target.clusterId,
    };
    const cleanup = new Step(this, 'cleanup', {
      ...shared,
      run: 'ibm/detach-security-group',
      when: 'destroy',
    });
    this.done = [
      new Step(this, 'attached', {
        ...shared,
        run: 'ibm/attach-security-group',
        dependsOn: [cleanup, ...after],
      }),
    ];
  }
}
