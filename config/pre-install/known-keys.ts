import { z } from 'zod';
import { isMapping } from '../mapping';

/** A parsed value without the keys that its schema only lets through, at any depth. */
export function knownKeys<Value>(schema: z.core.$ZodType, value: Value): Value {
  if (schema instanceof z.ZodOptional) return knownKeys(schema.unwrap(), value);
  if (schema instanceof z.ZodArray && Array.isArray(value)) {
    return value.map((item: unknown) => knownKeys(schema.element, item)) as Value;
  }
  if (!(schema instanceof z.ZodObject && isMapping(value))) return value;
  const known = Object.entries<z.core.$ZodType>(schema.shape).filter(([key]) => key in value);
  return Object.fromEntries(
    known.map(([key, inner]) => [key, knownKeys(inner, value[key])]),
  ) as Value;
}
