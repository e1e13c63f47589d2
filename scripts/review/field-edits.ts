import { canonicalJson } from '../../config/fields';
import { isMapping } from '../../config/mapping';
import type { StackOutput } from '../project/stack-output';
import type { Edit, InstanceChange } from './forecast';

/** A name within a cluster, told apart from that in another cluster of the stack. */
export function inCluster(cluster: string | undefined, name: string): string {
  return cluster ? `${cluster}/${name}` : name;
}

/** The fields of all clusters of a stack. */
export function fieldsOf({ clusters }: StackOutput): Record<string, unknown> {
  return Object.fromEntries(
    clusters.flatMap(({ id, fields }) =>
      Object.entries(fields).map(([name, value]) => [inCluster(id, name), value]),
    ),
  );
}

/** The innermost values that differ. */
export function editsBetween(before: unknown, after: unknown, name = ''): Edit[] {
  if (canonicalJson(before) === canonicalJson(after)) return [];
  if (!isMapping(before) || !isMapping(after)) return [{ name, before, after }];
  return Object.keys({ ...before, ...after }).flatMap((key) =>
    editsBetween(before[key], after[key], name ? `${name}.${key}` : key),
  );
}

function wordsOf(value: unknown): string[] {
  if (typeof value === 'string') return value.length > 2 ? [value] : [];
  return typeof value === 'object' && value ? Object.values(value).flatMap(wordsOf) : [];
}

/** The edited fields that leave a trace in a changed resource. */
export function causesOf({ instance, edits }: InstanceChange, fields: readonly Edit[]): string[] {
  const traces = JSON.stringify([instance.address, edits.length > 0 ? edits : instance.attributes]);
  const item = ({ name }: Edit): string | undefined => /\[(.+?)\]/.exec(name)?.[1];
  const ownItem = fields
    .map(item)
    .find((name) => name && wordsOf(instance.attributes).includes(name));
  if (ownItem && edits.length === 0) {
    return [
      ...new Set(
        fields
          .filter((field) => item(field) === ownItem)
          .map(({ name }) => name.replace(/\].*/, ']')),
      ),
    ];
  }
  const traced = fields.filter(({ before, after }) => {
    const [was, is] = [new Set(wordsOf(before)), new Set(wordsOf(after))];
    return [...was, ...is].some((word) => was.has(word) !== is.has(word) && traces.includes(word));
  });
  return traced.map(({ name }) => name);
}
