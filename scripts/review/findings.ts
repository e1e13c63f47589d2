import { refusedVersionChange } from '../../config/ibm-roks/version';
import { isMapping } from '../../config/mapping';
import { causesOf } from './field-edits';
import type { Edit, Forecast, InstanceChange } from './forecast';
import type { StackOutput } from './stack-output';

/** A change that a reviewer must not overlook. */
export interface Finding {
  readonly verdict: 'refused' | 'destroy' | 'replace';
  /** A resource's address, or a field. */
  readonly subject: string;
  /** The fields that cause it. Empty if the constructs do. */
  readonly fields: readonly string[];
  readonly edits: readonly Edit[];
  readonly remedy?: string;
}

/** A step that runs again destroys nothing, whereas one that removes a tag does. */
function isOfValue({ instance }: InstanceChange): boolean {
  return instance.type !== 'terraform_data' || instance.step?.command.endsWith('/untag') === true;
}

/** Whether each of a condition's comparisons, of an attribute or of one key in it, now fails. */
function breaks({ name, before, after }: Edit, condition: string): boolean {
  const compared = [...condition.matchAll(new RegExp(`self\\.${name}(?:\\.(\\w+))?\\)? ==`, 'g'))];
  const differs = (key?: string): boolean =>
    !key || !isMapping(before) || !isMapping(after) || before[key] !== after[key];
  return compared.length > 0 && compared.every(([, key]) => differs(key));
}

/** The guards compare a value that `ignore_changes` keeps with the one that is wanted now. */
function heldValues({ instance, ignored }: InstanceChange): (Finding & { isGuard: boolean })[] {
  return ignored.flatMap((edit) => {
    const held = instance.lifecycle.postcondition?.find(({ condition }) => breaks(edit, condition));
    const { field, remedy, isWaived } = isMapping(instance.each)
      ? instance.each
      : ({} as Record<string, unknown>);
    if (!held || isWaived) return [];
    if (typeof field === 'string' && typeof remedy === 'string') {
      return {
        verdict: 'refused',
        subject: field,
        fields: [field],
        edits: [edit],
        remedy,
        isGuard: true,
      };
    }
    const advice = held.error_message.replace(/^.*?\. /, '');
    return {
      verdict: 'refused',
      subject: instance.address,
      fields: [],
      edits: [edit],
      remedy: advice,
      isGuard: false,
    };
  });
}

/** Refusals that Terraform decides from the running cluster, for which the base stands here. */
function liveRefusals(
  base: StackOutput,
  changes: readonly InstanceChange[],
  fields: readonly Edit[],
): Finding[] {
  if (base.kind !== 'ibm-roks') return [];
  const refusal = (field: string, remedy?: string, edits: Edit[] = []): Finding[] =>
    remedy ? [{ verdict: 'refused', subject: field, fields: [field], edits, remedy }] : [];
  const actionOf = (address: string): string | undefined =>
    changes.find(({ instance }) => instance.address === address)?.action;
  if (actionOf('ibm_container_vpc_cluster.cluster') === 'replace') return [];

  const version = fields.find(({ name }) => name === 'openshiftVersion');
  const defaultReturns = actionOf('ibm_container_vpc_worker_pool.pool_default') === 'create';
  return [
    ...(version
      ? refusal(version.name, refusedVersionChange(String(version.before), String(version.after)), [
          version,
        ])
      : []),
    ...(defaultReturns
      ? refusal('workerPools[default]', 'A pool of this name comes only with a new cluster.')
      : []),
  ];
}

export function findingsOf(
  base: StackOutput,
  forecast: Forecast,
  fields: readonly Edit[],
): Finding[] {
  const changes = forecast.changes();
  const names = fields.map(({ name }) => name);
  const held = changes.flatMap(heldValues);
  const named = [
    ...held
      .filter(({ isGuard }) => isGuard)
      .map(({ isGuard, ...finding }) => {
        const own = fields.filter(({ name }) => `${name}.`.startsWith(`${finding.subject}.`));
        return { ...finding, edits: own.length > 0 ? own : finding.edits };
      }),
    ...liveRefusals(base, changes, fields),
  ];
  // The other conditions mostly repeat a guard, without naming the field.
  const refusals =
    named.length > 0
      ? named
      : held.map(({ isGuard, ...finding }) => ({ ...finding, fields: names }));

  const losses = changes.flatMap((change): Finding | [] => {
    const { action, instance, edits } = change;
    if (action !== 'destroy' && action !== 'replace') return [];
    const finding = { subject: instance.address, fields: causesOf(change, fields), edits };
    if (forecast.isProtected(instance)) {
      return {
        ...finding,
        verdict: 'refused',
        remedy: `Deletion protection stops the plan, which would ${action} it.`,
      };
    }
    return isOfValue(change) ? { ...finding, verdict: action } : [];
  });
  // A loss in which no field shows follows from one in which a field does.
  const traced = [...new Set(losses.flatMap((loss) => loss.fields))];
  const fallback = traced.length > 0 ? traced : names;
  return [
    ...refusals,
    ...losses.map((loss) => (loss.fields.length > 0 ? loss : { ...loss, fields: fallback })),
  ];
}
