import { isMapping } from './mapping';

/** What an edit to a field does once the cluster exists. */
export type FieldRule =
  | { readonly change: 'in-place'; readonly remedy?: string }
  /** In place, except that it cannot be removed or switched off again. */
  | { readonly change: 'one-way'; readonly remedy: string }
  /** The plan fails. */
  | { readonly change: 'frozen'; readonly remedy: string }
  /** Rebuilds something of value, so the plan fails while deletion protection is on. */
  | { readonly change: 'replacing'; readonly remedy: string };

/**
 * Rules by path, such as `region` or `workerPools[].flavor`. `[]` stands for each item of a list,
 * told apart by its `name`. A rule covers everything below its path that has no rule of its own.
 */
export type FieldTable = Readonly<Record<string, FieldRule>>;

export interface FieldValue {
  /** Such as `workerPools[batch].flavor`. */
  readonly path: string;
  readonly rule: FieldRule;
  /** Null when unset. */
  readonly value: unknown;
}

export const IN_PLACE: FieldRule = { change: 'in-place' };

/** The rule that covers a path written as in the table. */
export function ruleFor(table: FieldTable, pattern: string): FieldRule | undefined {
  const parent = pattern.replace(/(^|\.)[^.[]*$|\[\]$/, '');
  return table[pattern] ?? (parent && parent !== pattern ? ruleFor(table, parent) : undefined);
}

/** The value that a config gives to each row of the table. */
export function fieldValues(table: FieldTable, config: object): FieldValue[] {
  const found: FieldValue[] = [];
  const patterns = Object.keys(table);

  // Returns the part of `value` that no rule at or below `pattern` covers.
  const visit = (value: unknown, pattern: string, path: string): unknown => {
    const prefix = pattern && `${pattern}.`;
    const keys = patterns
      .filter((candidate) => candidate.startsWith(prefix))
      .map((candidate) => candidate.slice(prefix.length).replace(/[.[].*/, ''));
    let rest = value;
    if (patterns.some((candidate) => candidate.startsWith(`${pattern}[]`))) {
      const items = (Array.isArray(value) ? value : []) as { name: string }[];
      const parts = items.map(({ name, ...item }) => [
        name,
        visit(item, `${pattern}[]`, `${path}[${name}]`) ?? {},
      ]);
      rest = items.length > 0 ? Object.fromEntries(parts) : undefined;
    } else if (keys.length > 0 && (value === undefined || isMapping(value))) {
      const parts = { ...value };
      for (const key of new Set(keys)) {
        parts[key] = visit(parts[key], prefix + key, path ? `${path}.${key}` : key);
      }
      rest = Object.values(parts).some((part) => part !== undefined) ? parts : undefined;
    } else if (keys.length > 0) {
      for (const key of new Set(keys)) visit(undefined, prefix + key, `${path}.${key}`);
    }

    const rule = table[pattern];
    if (!rule) return rest;
    found.push({ path, rule, value: rest ?? null });
    return undefined;
  };

  visit(config, '', '');
  return found;
}

/** JSON with sorted keys, so that reordering a file changes nothing. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value ?? null, (_key, inner: unknown) =>
    isMapping(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
      : inner,
  );
}
