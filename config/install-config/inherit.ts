import { isMapping } from '../mapping';

function isSet(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

/**
 * Overlays machine pool settings as the installer does, later layers on top: an empty value clears
 * nothing, a list is replaced whole, and a mapping is merged by key.
 */
export function inherit<Pool extends object>(...layers: (Pool | undefined)[]): Pool {
  const result = new Map<string, unknown>();
  for (const [key, value] of layers.flatMap((layer) => Object.entries<unknown>({ ...layer }))) {
    const below = result.get(key);
    if (isMapping(value)) result.set(key, inherit(isMapping(below) ? below : undefined, value));
    else if (isSet(value)) result.set(key, value);
  }
  return Object.fromEntries(result) as Pool;
}
