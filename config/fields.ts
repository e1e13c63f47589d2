import { isMapping } from './mapping';

/** What an edit to a field does once the cluster exists. */
export type FieldRule =
  | { readonly change: 'in-place'; readonly remedy?: string }
  /** In place, except that it cannot be removed or switched off again. */
  | { readonly change: 'one-way'; readonly remedy: string }
  /** The plan fails, unless a removable field has merely left the file. */
  | {
      readonly change: 'frozen';
      readonly remedy: string;
      readonly isRemovable?: boolean;
      /** Raised when the rule comes to cover less, so that states record its value afresh. */
      readonly revision?: number;
    }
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

export type Frozen = Extract<FieldRule, { change: 'frozen' }>;

export const IN_PLACE: FieldRule = { change: 'in-place' };
export const inPlace = (remedy: string): FieldRule => ({ change: 'in-place', remedy });
export const frozen = (remedy: string): Frozen => ({ change: 'frozen', remedy });

/** The rule that covers a path written as in the table. */
export function ruleFor(table: FieldTable, pattern: string): FieldRule | undefined {
  const parent = pattern.replace(/(^|\.)[^.[]*$|\[\]$/, '');
  return table[pattern] ?? (parent && parent !== pattern ? ruleFor(table, parent) : undefined);
}

/** A table as a tree of keys, in which `[]` leads to the items of a list. */
interface RuleTree {
  rule?: FieldRule;
  readonly below: Map<string, RuleTree>;
}

function treeOf(table: FieldTable): RuleTree {
  const root: RuleTree = { below: new Map() };
  for (const [pattern, rule] of Object.entries(table)) {
    let tree = root;
    for (const key of pattern.split(/\.|(?=\[)/)) {
      const next = tree.below.get(key) ?? { below: new Map<string, RuleTree>() };
      tree.below.set(key, next);
      tree = next;
    }
    tree.rule = rule;
  }
  return root;
}

/** The value that a config gives to each row of the table. */
export function fieldValues(table: FieldTable, config: object): FieldValue[] {
  const found: FieldValue[] = [];

  // Returns the part of `value` that no rule in `tree` covers.
  const visit = (value: unknown, { rule, below }: RuleTree, path: string): unknown => {
    const itemRules = below.get('[]');
    let rest = value;
    if (itemRules) {
      const items = (Array.isArray(value) ? value : []) as { name: string }[];
      const parts = items.map(({ name, ...item }) => [
        name,
        visit(item, itemRules, `${path}[${name}]`) ?? {},
      ]);
      rest = items.length > 0 ? Object.fromEntries(parts) : undefined;
    } else if (below.size > 0) {
      const parts = isMapping(value) ? { ...value } : {};
      for (const [key, tree] of below)
        parts[key] = visit(parts[key], tree, path ? `${path}.${key}` : key);
      const isUsed = Object.values(parts).some((part) => part !== undefined);
      if (isMapping(value)) rest = isUsed ? parts : undefined;
    }

    if (!rule) return rest;
    found.push({ path, rule, value: rest ?? null });
    return undefined;
  };

  visit(config, treeOf(table), '');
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
