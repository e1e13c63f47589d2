import { TerraformElement } from 'cdktf';
import type { Construct } from 'constructs';
import { hcl, type Expression } from '../core/expression';

export interface SshWarningProps {
  /** The security rules that open a master's SSH to everyone. */
  readonly rules: Expression;
  /** While it is true, the rules may be unknown, of which Terraform would warn as well. */
  readonly isNew: Expression;
}

/** Makes each plan warn of such rules. They are others' to remove, and may be meant. */
export class SshWarning extends TerraformElement {
  constructor(
    scope: Construct,
    id: string,
    private readonly props: SshWarningProps,
  ) {
    super(scope, id);
  }

  override toTerraform(): object {
    const { rules, isNew } = this.props;
    const assert = {
      condition: hcl`${isNew} ? true : length(${rules}) == 0`,
      error_message: `SSH to a master is open to everyone, by the security rule ${hcl`join(", ", ${rules})`}. Delete the rule, or narrow its source.`,
    };
    return { check: { [this.friendlyUniqueId]: { assert: [assert] } } };
  }
}
