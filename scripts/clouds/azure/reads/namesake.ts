import type { namesakeReads } from '../../../../constructs/azure/namesake-read';
import type { InputOf, OutputOf } from '../../../../constructs/core/step-descriptor';
import { Arm } from '../arm';
import { described, findNamesakes } from '../namesakes';

type Read = typeof namesakeReads.namesake;

export async function read({ sought, ...account }: InputOf<Read>): Promise<OutputOf<Read>> {
  const [first] = await findNamesakes(await Arm.connect(account), sought);
  return { found: first ? described(first) : '' };
}
