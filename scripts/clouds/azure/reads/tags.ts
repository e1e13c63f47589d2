import { hasAll, untaggedAmong } from '../../../../config/shared-tags/target';
import type { azureReads } from '../../../../constructs/azure/steps';
import type { InputOf, OutputOf } from '../../../../constructs/core/step-descriptor';
import { Arm } from '../arm';
import { accountOf, readTarget, RULES } from '../tag-checks';

type Read = typeof azureReads.tags;

export async function read({ access, targets }: InputOf<Read>): Promise<OutputOf<Read>> {
  const arm = await Arm.forOneLook(access);
  const untagged = await untaggedAmong(targets, async (target) =>
    hasAll((await readTarget(arm, target))?.tags ?? {}, target.tags, RULES),
  );
  return { account: accountOf(arm), untagged };
}
