import {
  DefaultTokenResolver,
  StringConcat,
  Token,
  Tokenization,
  type TerraformStack,
} from 'cdktf';
import { isMapping } from '../config/mapping';
import { Expression, isAddressable } from '../constructs/core/expression';
import { withoutConstructPaths } from './construct-paths';

type Blocks = Record<string, unknown>;
type Fragment = {
  resource?: Record<string, Blocks>;
  data?: Record<string, Blocks>;
  locals?: Blocks;
};

const resolver = new DefaultTokenResolver(new StringConcat());

/** What cdktf's tokens look like inside text: a reference, or a number that stands for one. */
const TOKEN_IN_TEXT = /TfToken\[|\de\+289/;

/** The same as cdktf's resolver gives, which is left only the tokens. */
function resolved(value: unknown, scope: TerraformStack): unknown {
  const byCdktf = (): unknown => Tokenization.resolve(value, { scope, resolver });
  if (value instanceof Expression) return resolved(value.resolve(), scope);
  if (typeof value === 'string') return TOKEN_IN_TEXT.test(value) ? byCdktf() : value;
  if (value === undefined || value === null || typeof value === 'boolean') return value;
  if (Array.isArray(value)) {
    if (Token.isUnresolved(value)) return byCdktf();
    return value.map((item) => resolved(item, scope)).filter((item) => item !== undefined);
  }
  if (!isMapping(value) || value.constructor !== Object) return byCdktf();
  const result: Blocks = {};
  for (const key in value) {
    if (TOKEN_IN_TEXT.test(key)) return byCdktf();
    const inner = resolved(value[key], scope);
    if (inner !== undefined) result[key] = inner;
  }
  return result;
}

/**
 * Makes a stack resolve its resources, data sources and locals once. cdktf puts each of their keys
 * and values through its resolver twice, which takes two fifths of a synth. The stack can then be
 * written only once, and must have no overrides of its own for these blocks.
 */
export function resolveBlocksOnce(stack: TerraformStack): void {
  const usual = stack.toTerraform.bind(stack);
  stack.toTerraform = (): object => {
    const all: Fragment = {};
    for (const block of stack.node.findAll().filter(isAddressable)) {
      const { resource, data, locals, ...rest } = block.toTerraform() as Fragment;
      const own = resolved({ resource, data, locals }, stack) as Fragment;
      if (own.locals) Object.assign((all.locals ??= {}), own.locals);
      for (const mode of ['resource', 'data'] as const) {
        for (const [type, blocks] of Object.entries(own[mode] ?? {}))
          Object.assign(((all[mode] ??= {})[type] ??= {}), blocks);
      }
      block.toTerraform = (): object => rest;
    }
    return { ...(usual() as object), ...withoutConstructPaths(all) };
  };
}
