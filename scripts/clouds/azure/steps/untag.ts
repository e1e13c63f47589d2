import { refuseOtherAccount } from '../../../../config/shared-tags/target';
import type { azureSteps } from '../../../../constructs/azure/steps';
import type { InputOf } from '../../../../constructs/core/step-descriptor';
import { accountOf } from '../tag-checks';
import { TagWriter } from '../tag-writer';

export async function run({
  access,
  target,
  account,
}: InputOf<typeof azureSteps.untag>): Promise<void> {
  const writer = await TagWriter.open(access, target);
  refuseOtherAccount(account, accountOf(writer.arm));
  await writer.untag();
}
