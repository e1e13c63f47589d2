import type { Construct } from 'constructs';
import { hcl, localValue, type Expression } from '../core/expression';

/** What a create request sets and IBM Cloud never reports. The order is that of the mark's parts. */
const MARKED = ['entitlement', 'securityGroups', 'workerGroups', 'registryStorage'] as const;
export type MarkedSetting = (typeof MARKED)[number];

/**
 * The value of a pool's `MARK_LABEL`: the ID of the state that made it, and a short hash of each
 * setting, joined by dots. A label is part of the create request, so it is true whenever a deploy ends.
 */
export function poolMark(
  scope: Construct,
  id: string,
  stateId: string,
  settings: Readonly<Record<MarkedSetting, string>>,
): string {
  const values = localValue(
    scope,
    id,
    MARKED.map((name) => settings[name]),
  );
  return `${stateId}.${hcl`join(".", [for value in ${values} : substr(sha1(value), 0, 5)])`}`;
}

export function partOfMark(mark: Expression, part: MarkedSetting): Expression {
  return hcl`element(split(".", ${mark}), ${MARKED.indexOf(part) + 1})`;
}
