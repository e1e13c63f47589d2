import type { ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import { Step } from '../core/step';
import type { ClusterRef, CreateBootstrapInput } from './contract';

export interface BootstrapProps extends CreateBootstrapInput {
  /** From `InstallStorage`. */
  readonly attempt: string;
  /** The network, DNS and roles that it works with. */
  readonly infrastructure: readonly ITerraformDependable[];
  readonly ignition: ITerraformDependable;
}

/**
 * The bootstrap machine. A step makes it, because its link to the ignition file must stay out of
 * the state, and because Terraform would bring it back once it has been removed.
 */
export class Bootstrap extends Construct {
  readonly machine: ITerraformDependable;

  constructor(scope: Construct, id: string, props: BootstrapProps) {
    super(scope, id);
    const { attempt, infrastructure, ignition, ...input } = props;
    const { storageAccount, ...cluster } = input.store;
    // After a failed deploy it stands in the way of replacing or destroying what it is attached to.
    const cleanup = new Step<ClusterRef>(this, 'cleanup', {
      run: 'azure/remove-bootstrap',
      when: 'destroy',
      input: cluster,
      triggers: input.attachment,
      dependsOn: infrastructure,
    });
    this.machine = new Step<CreateBootstrapInput>(this, 'machine', {
      run: 'azure/create-bootstrap',
      input,
      triggers: attempt,
      dependsOn: [cleanup, ignition],
    });
  }
}
