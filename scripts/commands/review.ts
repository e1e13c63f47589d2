import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../config/problems';
import { compare } from '../review/compare';
import { markdownOf } from '../review/markdown';
import { baseSide, synthesizeSide, type Side } from '../review/sides';
import { selection } from '../support/environment';
import { inTemporaryFolder } from '../support/temporary-folder';

interface Options {
  readonly base: string;
  readonly format: 'markdown' | 'json';
  readonly failOn?: 'destroy';
}

export async function run(options: Options): Promise<void> {
  if (!existsSync('cdktf.json'))
    throw new UserError('Run this in the folder that holds cdktf.json.');
  const [base, head] = await inTemporaryFolder(async (folder) => {
    // Both must have ended before their folder is removed.
    const sides = await Promise.allSettled([
      baseSide(options.base, join(folder, 'base')),
      synthesizeSide('The working tree', '.', join(folder, 'head')),
    ]);
    const failures = sides.flatMap((side) =>
      side.status === 'rejected' ? [side.reason as Error] : [],
    );
    if (failures.length > 0) throw failures.at(-1);
    return sides.map((side) => (side as PromiseFulfilledResult<Side>).value) as [Side, Side];
  });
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
