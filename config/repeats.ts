/** The items, with their positions, whose key an earlier item already has. */
export function repeats<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => string,
): [number, Item][] {
  const seen = new Set<string>();
  return [...items.entries()].filter(([, item]) => seen.size === seen.add(keyOf(item)).size);
}
