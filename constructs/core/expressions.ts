import { TerraformLocal } from 'cdktf';
import type { Construct } from 'constructs';
import { addressOf, type Condition } from './expression';

export { addressOf, type Addressable, type Condition } from './expression';

/** Superseded by `localValue`. */
export function named(scope: Construct, id: string, value: unknown): string {
  return addressOf(new TerraformLocal(scope, id, value));
}

/** Superseded by the one in expression.ts. */
export function condition(expression: string, errorMessage: string): Condition {
  return { condition: `\${${expression}}`, errorMessage };
}
