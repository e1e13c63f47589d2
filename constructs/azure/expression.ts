import { TerraformLocal } from 'cdktf';
import type { Construct } from 'constructs';

/**
 * A name for a value, to use inside a Terraform expression. There cdktf would write a reference
 * bare, whereas text needs quotes.
 */
export function named(scope: Construct, id: string, value: string): string {
  return `local.${new TerraformLocal(scope, id, value).friendlyUniqueId}`;
}
