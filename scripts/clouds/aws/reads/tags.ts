import { untaggedAmong } from '../../../../config/shared-tags/target';
import type { awsReads } from '../../../../constructs/aws/steps';
import type { InputOf, OutputOf } from '../../../../constructs/core/step-descriptor';
import { accountOf } from '../account';
import { isTagged } from '../tagging';

type Read = typeof awsReads.tags;

export async function read({ access, targets }: InputOf<Read>): Promise<OutputOf<Read>> {
  const [account, untagged] = await Promise.all([
    accountOf(access),
    untaggedAmong(targets, (target) => isTagged(access, target)),
  ]);
  return { account, untagged };
}
