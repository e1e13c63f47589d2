import type { TerraformStack } from 'cdktf';
import { Step } from './step';
import { STEP_RECEIPT } from './step-contract';
import { TerraformData } from './terraform-data';

/**
 * Records the IDs of a stack's steps once all have ended. Terraform saves a step before it runs
 * it, so without this `recover` could not tell a step that was killed from one that finished.
 */
export function addStepReceipt(stack: TerraformStack): void {
  const ids = stack.node
    .findAll()
    .flatMap((child) =>
      child instanceof Step && child.when === 'create' ? child.idsExpression : [],
    );
  if (ids.length === 0) return;
  new TerraformData(stack, STEP_RECEIPT, { input: `\${concat(${ids.join(', ')})}` });
}
