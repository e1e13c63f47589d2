import { TerraformElement } from 'cdktf';
import type { Construct } from 'constructs';
import type { Expression } from './expression';

export interface PlanWarningProps {
  /** Terraform warns as well while it is unknown. */
  readonly isFine: Expression;
  readonly message: string;
}

/** Makes each plan warn, without failing it. */
export class PlanWarning extends TerraformElement {
  constructor(
    scope: Construct,
    id: string,
    private readonly props: PlanWarningProps,
  ) {
    super(scope, id);
  }

  override toTerraform(): object {
    const assert = { condition: this.props.isFine, error_message: this.props.message };
    return { check: { [this.friendlyUniqueId]: { assert: [assert] } } };
  }
}
