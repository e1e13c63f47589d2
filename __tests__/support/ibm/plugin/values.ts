import { decode, encode, ExtData } from '@msgpack/msgpack';
import type { Packed } from './protocol';
import { typesOf, type Block, type Type } from './schema';

export type Values = Record<string, unknown>;

/** Known after apply. */
export const UNKNOWN = new ExtData(0, new Uint8Array(1));

export const isUnknown = (value: unknown) => value instanceof ExtData;

export function isWhollyKnown(value: unknown): boolean {
  if (isUnknown(value)) return false;
  return typeof value !== 'object' || Object.values(value ?? {}).every(isWhollyKnown);
}

/** The plugin SDK cannot tell null from false, 0, an empty text or an empty collection. */
export function isZero(value: unknown) {
  return !value || (typeof value === 'object' && Object.keys(value).length === 0);
}

function conform(type: Type, value: unknown, unknown: unknown): unknown {
  if (isUnknown(value)) return unknown;
  if (value === undefined || value === null || typeof type === 'string') return value ?? null;
  if (type[0] === 'object') {
    return Object.fromEntries(
      Object.entries(type[1]).map(([k, t]) => [k, conform(t, (value as Values)[k], unknown)]),
    );
  }
  const [kind, element] = type;
  return kind === 'map'
    ? Object.fromEntries(Object.entries(value).map(([k, v]) => [k, conform(element, v, unknown)]))
    : (value as unknown[]).map((item) => conform(element, item, unknown));
}

/** A copy with exactly the schema's attributes, in which unknown values have become null. */
export function settled(block: Block, values: Values) {
  return conform(['object', typesOf(block)], values, null) as Values;
}

export function pack(block: Block, values: Values | null): Packed {
  const whole = conform(['object', typesOf(block)], values, UNKNOWN);
  return { msgpack: encode(whole && withEmptyBlocks(block, whole as Values)) };
}

function withEmptyBlocks(block: Block, values: Values): Values {
  for (const [name, nested] of Object.entries(block.block_types ?? {})) {
    if (nested.nesting_mode === 'single' || isUnknown(values[name])) continue;
    values[name] = ((values[name] ?? []) as Values[]).map((v) => withEmptyBlocks(nested.block, v));
  }
  return values;
}

export function unpack({ msgpack }: Packed) {
  return decode(msgpack) as Values | null;
}

/** Equal as the plugin SDK sees it. */
export function equivalent(type: Type, a: unknown, b: unknown): boolean {
  if (isUnknown(a) || isUnknown(b)) return false;
  if (isZero(a) || isZero(b)) return isZero(a) && isZero(b);
  if (typeof type === 'string') return a === b;
  const [left, right] = [a as Values, b as Values];
  if (type[0] === 'object') {
    return Object.entries(type[1]).every(([key, t]) => equivalent(t, left[key], right[key]));
  }
  const [kind, element] = type;
  if (Object.keys(left).length !== Object.keys(right).length) return false;
  return Object.entries(left).every(([key, item]) =>
    kind === 'set'
      ? Object.values(right).some((other) => equivalent(element, item, other))
      : key in right && equivalent(element, item, right[key]),
  );
}
