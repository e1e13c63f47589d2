import type { Construct } from 'constructs';
import { hcl, type Expression } from '../core/expression';
import { PlanWarning } from '../core/warning';

export interface SshWarningProps {
  /** The security rules that open a master's SSH to everyone. */
  readonly rules: Expression;
  /** While it is true, the rules may be unknown. */
  readonly isNew: Expression;
}

/** Makes each plan warn of such rules. They are others' to remove, and may be meant. */
export class SshWarning extends PlanWarning {
  constructor(scope: Construct, id: string, { rules, isNew }: SshWarningProps) {
    super(scope, id, {
      isFine: hcl`${isNew} ? true : length(${rules}) == 0`,
      message: `SSH to a master is open to everyone, by the security rule ${hcl`join(", ", ${rules})`}. Deny port 22 from Internet in a rule before it, or narrow it if nothing else needs it.`,
    });
  }
}
