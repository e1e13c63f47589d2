import type { Box, Topology } from '../../constructs/core/topology';

/** Everything that Mermaid, Markdown or HTML could act on becomes a character code. */
function quoted(label: string): string {
  return `"${label.replace(/[^\w .,:/×'-]/gu, (sign) => `#${sign.codePointAt(0)};`)}"`;
}

export function diagramOf({ boxes = [], links = [] }: Topology): string | undefined {
  if (boxes.length === 0) return undefined;
  const ids = new Map<string | undefined, string>();
  let count = 0;
  const draw = ({ id, label, parts }: Box, indent: string): string[] => {
    const node = `n${++count}`;
    ids.set(id, node);
    if (!parts) return [`${indent}${node}[${quoted(label)}]`];
    const inside = parts.flatMap((part) => draw(part, `${indent}  `));
    return [`${indent}subgraph ${node}[${quoted(label)}]`, ...inside, `${indent}end`];
  };
  return [
    'flowchart TB',
    ...boxes.flatMap((box) => draw(box, '  ')),
    ...links.map(
      ([from, to, label]) =>
        `  ${ids.get(from)} -->${label ? `|${quoted(label)}|` : ''} ${ids.get(to)}`,
    ),
  ].join('\n');
}
