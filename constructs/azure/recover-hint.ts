import { TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import { hcl, type Expression } from '../core/expression';
import { PlanWarning } from '../core/warning';

export interface RecoverHintProps {
  /** Whether Azure holds a cluster that was begun and has not bootstrapped. */
  readonly isUnfinished: Expression;
  /** While it is true, the other may be unknown, of which Terraform would warn as well. */
  readonly isFirstDeploy: Expression;
}

/**
 * After a kill, the provider fails on what the state has missed, in words that we cannot change.
 * Terraform prints this warning with the plan, and again just above the deploy's errors.
 */
export class RecoverHint extends PlanWarning {
  constructor(scope: Construct, id: string, { isUnfinished, isFirstDeploy }: RecoverHintProps) {
    super(scope, id, {
      isFine: hcl`${isFirstDeploy} ? true : !${isUnfinished}`,
      message: `An earlier deploy did not finish. If this one fails because a resource already exists or needs to be imported, run the command recover ${TerraformStack.of(scope).node.id}, and deploy again.`,
    });
  }
}
