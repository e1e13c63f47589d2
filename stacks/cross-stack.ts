import {
  DefaultTokenResolver,
  StringConcat,
  TerraformElement,
  Token,
  Tokenization,
  type TerraformStack,
} from 'cdktf';
import { Expression } from '../constructs/core/expression';

function collectTokens(value: unknown, found: Set<unknown>): void {
  if (value instanceof Expression) return;
  if (Token.isUnresolved(value)) found.add(value);
  else if (typeof value === 'object' && value !== null) {
    for (const [key, inner] of Object.entries(value)) {
      collectTokens(key, found);
      collectTokens(inner, found);
    }
  }
}

/**
 * Lets cdktf wire up the stack's references to other stacks. Left to itself, it finds them by
 * resolving every value an extra time, which takes a quarter of a fleet's synth.
 */
export function prepareReferences(stack: TerraformStack): void {
  const tokens = new Set<unknown>();
  for (const element of stack.node.findAll()) {
    if (element instanceof TerraformElement && element.cdktfStack === stack)
      collectTokens(element.toTerraform(), tokens);
  }
  const resolver = new DefaultTokenResolver(new StringConcat());
  Tokenization.resolve([...tokens], { scope: stack, resolver, preparing: true });
}
