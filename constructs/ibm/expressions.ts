import type { TerraformDataSource, TerraformResource } from 'cdktf';

/** For use inside a hand-written expression, where cdktf's own references cannot go. */
export function addressOf(element: TerraformResource | TerraformDataSource): string {
  return `${element.terraformResourceType}.${element.friendlyUniqueId}`;
}

/** A cluster's version without the patch level, which IBM raises by itself. */
export function minorVersionOf(cluster: TerraformResource): string {
  return `\${regex("^[0-9]+[.][0-9]+", ${addressOf(cluster)}.kube_version)}`;
}

export interface Condition {
  readonly condition: string;
  readonly errorMessage: string;
}

export function condition(expression: string, errorMessage: string): Condition {
  return { condition: `\${${expression}}`, errorMessage };
}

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
export function holds({ attribute, field, value, remedy }: Held): Condition {
  return condition(
    `tostring(self.${attribute}) == "${value}"`,
    `${field} cannot change: ${attribute} is \${self.${attribute}}, not ${value}. ${remedy}`,
  );
}
