import { STEP_RECEIPT } from '../../constructs/core/step-contract';
import type { TerraformInstance } from './terraform';

/**
 * The steps that the state holds although nothing shows that they ended.
 *
 * @param receipt the receipt's expression in the configuration, which names every step
 */
export function unfinishedSteps(
  state: readonly TerraformInstance[],
  receipt: string,
): TerraformInstance[] {
  const steps = new Set(receipt.match(/(terraform_data|null_resource)\.[\p{L}\p{N}_-]+/gu));
  const blockOf = ({ type, name }: TerraformInstance): string => `${type}.${name}`;
  const recorded = state.find(({ name }) => name === STEP_RECEIPT)?.values.input as
    { value: unknown[] } | undefined;
  const recent = state.filter(
    (one) => steps.has(blockOf(one)) && !recorded?.value.includes(one.values.id),
  );

  // Terraform starts nothing before its dependencies end, but one from an earlier deploy proves nothing.
  const ended = new Set(
    (recorded ? recent : state).flatMap(({ dependencies = [] }) => dependencies),
  );
  return recent.filter((step) => !step.tainted && !ended.has(blockOf(step)));
}
