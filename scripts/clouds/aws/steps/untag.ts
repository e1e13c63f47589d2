import { refuseOtherAccount } from '../../../../config/shared-tags/target';
import type { awsSteps } from '../../../../constructs/aws/steps';
import type { InputOf } from '../../../../constructs/core/step-descriptor';
import { accountOf } from '../account';
import { untag } from '../tagging';

export async function run({
  access,
  target,
  account,
}: InputOf<typeof awsSteps.untag>): Promise<void> {
  refuseOtherAccount(account, await accountOf(access));
  await untag(access, target);
}
