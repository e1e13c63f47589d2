import { UserError } from '../../config/problems';
import { compare, type Verdict } from '../review/compare';
import { markdownOf } from '../review/markdown';
import { bothSides } from '../review/sides';
import { selection } from '../support/environment';
import { inTemporaryFolder } from '../support/temporary-folder';

const LOSSES: readonly Verdict[] = ['removed', 'refused', 'destroy', 'replace', 'orphan'];

/** The verdicts on which each value of `--fail-on` exits 2. */
const FAILING = { loss: LOSSES, destroy: [...LOSSES, 'upgrade', 'disrupt'] } as const;

interface Options {
  readonly base: string;
  readonly format: 'markdown' | 'json';
  readonly failOn?: keyof typeof FAILING;
}

export async function run(options: Options): Promise<void> {
  const [base, head] = await inTemporaryFolder((folder) => bothSides(options.base, folder));
  const unknown = selection().stacks?.filter(
    (name) => !base.stacks.has(name) && !head.stacks.has(name),
  );
  if (unknown?.length)
    throw new UserError(`STACKS names ${unknown.join(', ')}, which neither side has.`);

  const review = compare(base, head);
  process.stdout.write(
    options.format === 'json' ? `${JSON.stringify(review, null, 2)}\n` : markdownOf(review),
  );
  const failing: readonly Verdict[] = options.failOn ? FAILING[options.failOn] : [];
  const found = review.stacks.flatMap((stack) => [stack, ...stack.findings]);
  if (found.some(({ verdict }) => failing.includes(verdict))) process.exitCode = 2;
}
