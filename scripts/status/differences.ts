import { canonicalJson } from '../../config/fields';
import type { KindName } from '../../config/kinds';
import type { StackOutput } from '../project/stack-output';
import { blockOf, BOOKKEEPING_TYPES } from '../support/terraform';
import { editedAttributes } from './attributes';
import { MISSING, PRESENT, type Difference, type KindStatus } from './kind-status';
import type { ResourceChange } from './plan';
import type { PlannedCluster } from './planned-cluster';

/** Whether `field` is `outer` or lies below it. Every field lies below the empty one. */
export function isWithin(field: string, outer: string): boolean {
  return !outer || (field.startsWith(outer) && /^$|^[.[]/.test(field.slice(outer.length)));
}

/** A resource's change, under the name of that resource. */
export function resourceDifferences(resource: ResourceChange, name: string): Difference[] {
  const { before, after, actions } = resource.change;
  if (!before || !after) {
    return [{ field: name, file: after ? PRESENT : MISSING, cloud: before ? PRESENT : MISSING }];
  }
  const note = actions.includes('delete') ? 'A deploy would replace it.' : undefined;
  const edits = editedAttributes(resource).map(({ path, file, cloud }) => ({
    field: [name, ...path].join('.'),
    file,
    cloud,
    note,
  }));
  return edits.length > 0 ? edits : [{ field: name, note: note ?? 'A deploy would update it.' }];
}

function inFilesWords<Name extends KindName>(
  resource: ResourceChange,
  cluster: PlannedCluster<Name>,
  status: KindStatus<Name>,
): Difference[] {
  const path = cluster.pathOf(resource.address) ?? '';
  const own = status.fieldOf(path, cluster);
  const name = typeof resource.index === 'string' ? `${path}[${resource.index}]` : path;
  const known = status.attributes?.[resource.type];
  return resourceDifferences(resource, name).flatMap((difference) => {
    const [attribute = '', ...below] = difference.field.slice(name.length + 1).split('.');
    const field = known?.[attribute];
    if (field === null) return [];
    if (field) return { ...difference, field: [own, field, ...below].filter(Boolean).join('.') };
    return own ? { ...difference, field: own, part: difference.field } : difference;
  });
}

/** The step that a block runs. Undefined for a record. */
function stepOf({ json }: StackOutput, address: string): string | undefined {
  const [type = '', name = ''] = blockOf(address).split('.');
  const provisioners = json.resource?.[type]?.[name]?.provisioner as
    { 'local-exec'?: { command: string } }[] | undefined;
  return provisioners?.[0]?.['local-exec']?.command;
}

/** The kind's own comparisons that fail. A reference's sample is not the value that it stands for. */
export function comparedFields<Name extends KindName>(
  cluster: PlannedCluster<Name>,
  status: KindStatus<Name>,
): Difference[] {
  return (status.compare?.(cluster) ?? []).filter(({ file, cloud }) => {
    const wanted = canonicalJson(file);
    const isReference = cluster.declared.samples.some((sample) => wanted.includes(sample));
    return wanted !== canonicalJson(cloud) && !isReference;
  });
}

/** Adds to `found` each planned change that it does not explain. */
export function withPlannedChanges<Name extends KindName>(
  found: readonly Difference[],
  stack: StackOutput,
  cluster: PlannedCluster<Name>,
  status: KindStatus<Name>,
): Difference[] {
  const all = [...found];
  const changes = cluster.plan.changes.filter(({ address }) => cluster.pathOf(address));
  const isRecord = ({ type }: ResourceChange): boolean => BOOKKEEPING_TYPES.includes(type);

  for (const resource of changes.filter((change) => !isRecord(change))) {
    const isNews = ({ field, part, file }: Difference): boolean => {
      const isVague = file === undefined || file === PRESENT || file === MISSING;
      return !found.some(
        (one) => (isVague || !part) && (isVague ? isWithin(one.field, field) : one.field === field),
      );
    };
    all.push(...inFilesWords(resource, cluster, status).filter(isNews));
  }
  for (const { address } of changes.filter(isRecord)) {
    const path = cluster.pathOf(address) ?? '';
    const step = stepOf(stack, address);
    const isFollower = status.followers?.test(path) || stack.receipts?.includes(blockOf(address));
    const field = isFollower ? undefined : (status.fieldOf(path, cluster) ?? (step && path));
    if (!field || all.some((one) => isWithin(one.field, field))) continue;
    const note = step ? `A deploy would run the step ${step}.` : 'It has not been deployed.';
    all.push({ field, file: cluster.declared.fields[field], note });
  }
  if (all.length > 0 || changes.length === 0) return all;
  const paths = new Set(changes.map(({ address }) => cluster.pathOf(address)));
  return [{ field: 'state', note: `A deploy would update or run: ${[...paths].join(', ')}.` }];
}
