import { ruleFor } from '../../config/fields';
import { kindNamed } from '../../config/kinds';
import type { StackOutput } from '../project/stack-output';
import { blockOf } from '../support/terraform';
import { isWithin } from './differences';
import type { Difference } from './kind-status';
import type { PlanError } from './plan';
import type { PlannedCluster } from './planned-cluster';

/** A field that a condition of this block refuses. */
interface Refusal {
  readonly field: string;
  readonly block: string;
  refusal: string;
}

const isCondition = ({ summary }: PlanError): boolean => /condition failed$/.test(summary);

export function textOf(error: PlanError): string {
  // Terraform wraps what one of our reads printed in a text on the program that it ran.
  const fromRead = /^Error Message: (.*?)\s*^State: /ms.exec(error.detail)?.[1];
  if (fromRead) return fromRead;
  return isCondition(error) ? error.detail : `${error.summary}\n${error.detail}`.trim();
}

/** The fields of this cluster that the error refuses. Each of their messages starts with its field. */
export function refusalsIn(error: PlanError, cluster: PlannedCluster): Refusal[] {
  const block = /^resource\.([^.]+\.[^.]+)/.exec(error.snippet?.context ?? '')?.[1] ?? '';
  const part = cluster.pathOf(block);
  if (part === undefined) return [];
  if (error.summary === 'Instance cannot be destroyed') {
    const refusal = `A deploy would destroy ${part}, which deletionProtection forbids.`;
    return [{ field: 'deletionProtection', block, refusal }];
  }
  const { fields } = kindNamed(cluster.declared.kind);
  const found: Refusal[] = [];
  for (const printed of isCondition(error) ? error.detail.split('\n') : []) {
    // See `printable` in constructs/core/expression.ts.
    const line = printed.replace(/^([\w.]+)\["(\w+)"\]/, '$1[$2]');
    const field = /^[^\s:]*/.exec(line)?.[0] ?? '';
    const last = found.at(-1);
    if (ruleFor(fields, field.replace(/\[.*/, ''))) found.push({ field, block, refusal: line });
    else if (last) last.refusal += `\n${line}`;
    else return [];
  }
  return found;
}

/** The value that a pinned field was deployed with. A guard keeps it as JSON. */
function pinnedValue(
  { field, block }: Refusal,
  stack: StackOutput,
  cluster: PlannedCluster,
): unknown {
  const values = stack.pins
    .filter((pin) => pin.field === field && blockOf(pin.address) === block && !pin.key)
    .map(({ address, attribute }) => {
      const value = cluster.plan.read.find((one) => one.address === address)?.values[attribute];
      const isJson =
        attribute === 'input' && typeof value === 'string' && !/^(un)?set$/.test(value);
      return isJson ? (JSON.parse(value) as unknown) : value;
    });
  return values.find((value) => value !== undefined);
}

/** Puts each refusal beside the values of its field. */
export function withRefusals(
  found: readonly Difference[],
  refusals: readonly Refusal[],
  stack: StackOutput,
  cluster: PlannedCluster,
): Difference[] {
  const all = [...found];
  for (const refused of refusals) {
    const { field, refusal } = refused;
    const position = all.findIndex((one) => isWithin(one.field, field));
    if (position >= 0) all[position] = { refusal, ...(all[position] as Difference) };
    else {
      const cloud = pinnedValue(refused, stack, cluster);
      const file = cloud === undefined ? undefined : cluster.declared.fields[field];
      all.push({ field, file, cloud, refusal });
    }
  }
  return all;
}
