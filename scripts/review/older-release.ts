import { isMapping } from '../../config/mapping';
import { allClouds } from '../kinds';
import type { StackOutput, TerraformJson } from '../project/stack-output';
import { editsBetween, fieldsOf } from './field-edits';
import type { Edit } from './forecast';

// The review of an upgrade has the output of release 0.1.0 for its base. That release put the same
// cluster in other words, and only a change of meaning is worth showing.

/** Today's Terraform, fit to be compared with the base's. */
export function comparableWith(base: StackOutput, { json }: StackOutput): TerraformJson {
  if (!base.isBeforeDeclarations) return json;
  return allClouds().reduce((now, cloud) => cloud.review().asReleased?.(now) ?? now, json);
}

/** The innermost values by their paths. An empty list is the same as none. */
function leavesOf(fields: object, above = ''): [string, unknown][] {
  return Object.entries(fields).flatMap(([key, value]: [string, unknown]) => {
    if (isMapping(value)) return leavesOf(value, `${above}${key}.`);
    return Array.isArray(value) && value.length === 0 ? [] : [[above + key, value]];
  });
}

export function fieldEdits(base: StackOutput, now: StackOutput): Edit[] {
  const [before, after] = [base, now].map(fieldsOf).map((fields) =>
    // Its field tables had other rows.
    base.isBeforeDeclarations ? Object.fromEntries(leavesOf(fields)) : fields,
  );
  return editsBetween(before, after);
}
