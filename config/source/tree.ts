import { fieldName, type Path, type Problem } from '../problems';

/** A value from a user's file, with the place it came from. */
export interface SourceNode {
  readonly file: string;
  readonly line: number;
  /** The value of a scalar. */
  scalar?: unknown;
  /** A scalar as it was typed, such as `4.20` for the number 4.2. */
  readonly typed?: string;
  readonly items?: SourceNode[];
  readonly entries?: Map<string, SourceNode>;
}

function childOf(node: SourceNode, step: string | number): SourceNode | undefined {
  return typeof step === 'number' ? node.items?.[step] : node.entries?.get(step);
}

export function nodeAt(root: SourceNode, path: Path): SourceNode | undefined {
  return path.reduce<SourceNode | undefined>((node, step) => node && childOf(node, step), root);
}

export function valueOf(node: SourceNode): unknown {
  if (node.items) return node.items.map(valueOf);
  if (!node.entries) return node.scalar;
  return Object.fromEntries([...node.entries].map(([key, child]) => [key, valueOf(child)]));
}

/** The value at `path`, or else the closest one above it that the file has. */
export function closestNode(root: SourceNode, path: Path): SourceNode {
  return nodeAt(root, path) ?? closestNode(root, path.slice(0, -1));
}

export function problemAt(root: SourceNode, path: Path, message: string, remedy: string): Problem {
  const { file, line } = closestNode(root, path);
  return { file, line, field: fieldName(path), message, remedy };
}
