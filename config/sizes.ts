import type { Path, Problem } from './problems';
import { problemAt, type SourceNode } from './source/tree';

const MOST_ENTRIES = 1000;
const MOST_RANGES = 200;

/** Lists whose items the checks compare in pairs, or that each add many resources. */
const MOST_ITEMS = new Map(
  ['workerPools', 'compute', 'taints', 'addons', 'serviceNetwork'].map((key) => [key, 100]),
);

/** Refuses sizes that no cluster has, before the checks across fields spend time on them. */
export function oversized(root: SourceNode): Problem[] {
  const problems: Problem[] = [];
  let ranges = 0;
  const visit = ({ items, entries }: SourceNode, path: Path): void => {
    const key = String(path.at(-1));
    const [size, most] = [items?.length ?? entries?.size ?? 0, MOST_ITEMS.get(key) ?? MOST_ENTRIES];
    if (size > most) {
      problems.push(problemAt(root, path, `This has ${size} entries.`, `Give at most ${most}.`));
      return;
    }
    if (key === 'cidr' && ++ranges === MOST_RANGES + 1) {
      const remedy = `Give at most ${MOST_RANGES} in all.`;
      problems.push(problemAt(root, path, 'This is one address range too many.', remedy));
    }
    for (const [step, child] of items?.entries() ?? entries ?? []) visit(child, [...path, step]);
  };
  visit(root, []);
  return problems;
}
