import type { TerraformStack } from 'cdktf';
import { hcl, type Expression } from './expression';
import { STEP_RECEIPT } from './step-contract';
import { TerraformData } from './terraform-data';

export interface CreateStep {
  readonly instanceIds: Expression;
}

/**
 * Records the IDs of a stack's steps once all have ended. Terraform saves a step before it runs
 * it, so without this `recover` could not tell a step that was killed from one that finished.
 */
export function addStepReceipt(stack: TerraformStack, steps: readonly CreateStep[]): void {
  if (steps.length === 0) return;
  const input = hcl`concat(${steps.map((step) => step.instanceIds)}...)`;
  new TerraformData(stack, STEP_RECEIPT, { input }).overrideLogicalId(STEP_RECEIPT);
}
