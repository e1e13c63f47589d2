/** Returns what gives the map its present entries back, as often as it is called. */
export function snapshotOf<Key, Value>(
  map: Map<Key, Value>,
  copy: (value: Value) => Value = (value) => value,
) {
  const entries = [...map].map(([key, value]) => [key, copy(value)] as const);
  return () => {
    map.clear();
    for (const [key, value] of entries) map.set(key, copy(value));
  };
}
