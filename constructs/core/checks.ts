import type { Construct } from 'constructs';
import { condition, hcl, listOfMessages, localValue, type Condition } from './expression';
import { TerraformData } from './terraform-data';

/**
 * Fails the plan with one short error that lists all broken conditions. Terraform would give each
 * an error of its own, with its code and every value in it, and push the first off the screen.
 */
export class Checks extends TerraformData {
  constructor(scope: Construct, id: string, conditions: readonly Condition[]) {
    super(scope, id);
    const all = localValue(this, 'all', conditions);
    const broken = localValue(
      this,
      'broken',
      hcl`distinct([for one in ${all} : one.errorMessage if !one.condition])`,
    );
    this.lifecycle = {
      precondition: [condition(hcl`length(${broken}) == 0`, listOfMessages(broken))],
      // One condition that only the apply can decide makes the list unknown. The others must still
      // fail the plan. Terraform skips these once the precondition has failed.
      postcondition: conditions.map((_, position) =>
        condition(
          hcl`${all}[${position}].condition`,
          String(hcl`${all}[${position}].errorMessage`),
        ),
      ),
    };
  }
}
