import { UserError } from '../../config/problems';
import { compare } from '../review/compare';
import { markdownOf } from '../review/markdown';
import { bothSides } from '../review/sides';
import { selection } from '../support/environment';
import { inTemporaryFolder } from '../support/temporary-folder';

interface Options {
  readonly base: string;
  readonly format: 'markdown' | 'json';
  readonly failOn?: 'destroy';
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
  const isGrave = review.stacks.some(
    ({ verdict, findings }) =>
      verdict === 'removed' || findings.some((one) => one.verdict !== 'unprotect'),
  );
  if (options.failOn && isGrave) process.exitCode = 2;
}
