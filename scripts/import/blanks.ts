import type { Path, Problem } from '../../config/problems';
import { problemAt, type SourceNode } from '../../config/source/tree';

/** Stands for a value that the inputs do not tell. Put it only where the cluster check refuses it. */
export type Blank = `<fill in: ${string}>`;

const BLANK = /^<fill in: (.*)>$/s;

export const blank = (what: string): Blank => `<fill in: ${what}>`;

export const isBlank = (value: unknown): value is Blank =>
  typeof value === 'string' && BLANK.test(value);

/** A problem for each blank in a printed file. */
export function blanksIn(root: SourceNode, node = root, path: Path = []): Problem[] {
  if (isBlank(node.scalar)) {
    const remedy = node.scalar.replace(BLANK, 'Fill in $1.');
    return [problemAt(root, path, 'The variables do not tell this.', remedy)];
  }
  const children = [...(node.items?.entries() ?? node.entries ?? [])];
  return children.flatMap(([step, child]) => blanksIn(root, child, [...path, step]));
}
