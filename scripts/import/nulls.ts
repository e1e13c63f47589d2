import type { z } from 'zod';
import type { Path } from '../../config/problems';
import { nodeAt, valueOf, type SourceNode } from '../../config/source/tree';

function without(node: SourceNode, isLeftOut: (child: SourceNode) => boolean): SourceNode {
  const { items, entries } = node;
  if (items) {
    const kept = items.filter((item) => !isLeftOut(item));
    return { ...node, items: kept.map((item) => without(item, isLeftOut)) };
  }
  if (!entries) return node;
  const kept = [...entries].filter(([, child]) => !isLeftOut(child));
  return { ...node, entries: new Map(kept.map(([key, c]) => [key, without(c, isLeftOut)])) };
}

/**
 * A null means "left out" at any depth, and so does an object of nulls whose attributes are
 * required, such as a key. Where none is required, the empty object counts: it may ask for an add-on.
 */
export function withoutNulls(root: SourceNode, schema: z.ZodType): SourceNode {
  const rest = without(root, ({ scalar }) => scalar === null);
  const issues = schema.safeParse(valueOf(rest)).error?.issues ?? [];
  const refused = new Set(issues.map(({ path }) => nodeAt(rest, path.slice(0, -1) as Path)));
  return without(rest, (node) => node.entries?.size === 0 && refused.has(node));
}
