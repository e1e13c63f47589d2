import { isMapping } from '../../config/mapping';
import { PLANNED_AT, RECEIPT_KEY } from '../../constructs/core/step-contract';
import type { TerraformInstance } from './terraform';

/** The state wraps an attribute of no fixed type in `value`. */
function keyOf(attribute: unknown, key: string): unknown {
  if (!isMapping(attribute)) return undefined;
  return isMapping(attribute.value) ? attribute.value[key] : attribute[key];
}

/** The steps that should have a receipt and have none. See constructs/core/step-receipt.ts. */
export function unfinishedSteps(state: readonly TerraformInstance[]): TerraformInstance[] {
  const finished = new Set(state.map(({ values }) => keyOf(values.triggers_replace, RECEIPT_KEY)));
  return state.filter(
    ({ values, tainted }) =>
      keyOf(values.input ?? values.triggers, PLANNED_AT) && !tainted && !finished.has(values.id),
  );
}
