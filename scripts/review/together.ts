import { canonicalJson } from '../../config/fields';

export type Reaching<Item> = Item & { readonly stacks: readonly string[] };

/** Each item once, with the stacks that have it, as after an edit to a shared file. */
export function together<Item extends object>(
  found: readonly (readonly [stack: string, item: Item])[],
  keyOf: (item: Item) => unknown = (item) => item,
): Reaching<Item>[] {
  const groups = new Map<string, [Item, Set<string>]>();
  for (const [stack, item] of found) {
    const key = canonicalJson(keyOf(item));
    const group = groups.get(key) ?? [item, new Set()];
    groups.set(key, group);
    group[1].add(stack);
  }
  return [...groups.values()].map(([item, stacks]) => ({ ...item, stacks: [...stacks] }));
}
