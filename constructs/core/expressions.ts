import {
  TerraformDataSource,
  TerraformLocal,
  TerraformResource,
  type TerraformModule,
} from 'cdktf';
import type { Construct } from 'constructs';

export type Addressable =
  TerraformResource | TerraformDataSource | TerraformModule | TerraformLocal;

/** For use inside a hand-written expression, where cdktf's own references cannot go. */
export function addressOf(element: Addressable): string {
  const name = element.friendlyUniqueId;
  if (element instanceof TerraformResource) return `${element.terraformResourceType}.${name}`;
  if (element instanceof TerraformDataSource)
    return `data.${element.terraformResourceType}.${name}`;
  return `${element instanceof TerraformLocal ? 'local' : 'module'}.${name}`;
}

/**
 * A name for a value, to use inside an expression. There cdktf would write a reference bare,
 * whereas text needs quotes.
 */
export function named(scope: Construct, id: string, value: unknown): string {
  return addressOf(new TerraformLocal(scope, id, value));
}

export interface Condition {
  readonly condition: string;
  readonly errorMessage: string;
}

export function condition(expression: string, errorMessage: string): Condition {
  return { condition: `\${${expression}}`, errorMessage };
}
