import type { TerraformResource } from 'cdktf';
import { localValue } from '../core/expression';
import { pinAttribute } from '../core/pin';

export interface PinnedField {
  readonly attribute: string;
  /** The field of the cluster file behind the attribute. */
  readonly field: string;
  readonly value: string | boolean;
  readonly remedy: string;
}

/**
 * Fails the plan when the file differs from what the cloud reports. A `Guard` compares with the
 * first deploy's file instead, and so misses a resource that was adopted with another value.
 */
export function pinField(
  resource: TerraformResource,
  { attribute, field, value, remedy }: PinnedField,
): void {
  const wanted = localValue(resource, `wanted_${attribute}`, value);
  pinAttribute(resource, attribute, {
    wanted,
    field,
    remedy,
    complaint: (deployed) => `${field} cannot change: ${attribute} is ${deployed}, not ${wanted}.`,
  });
}
