import type { Construct } from 'constructs';
import { condition, named, type Condition } from '../core/expressions';

/** An attribute that an edit must not change, and the field of the cluster file behind it. */
export interface Held {
  readonly attribute: string;
  readonly field: string;
  readonly value: string;
  readonly remedy: string;
}

/**
 * Compares an attribute in `ignore_changes` with what the cloud reports. Unlike a `Guard`, this
 * also holds for a resource that was adopted with another value than the file's.
 */
export function holds(
  scope: Construct,
  id: string,
  { attribute, field, value, remedy }: Held,
): Condition {
  const wanted = named(scope, `${id}_held_${attribute}`, value);
  return condition(
    `tostring(self.${attribute}) == ${wanted}`,
    `${field} cannot change: ${attribute} is \${self.${attribute}}, not \${${wanted}}. ${remedy}`,
  );
}
