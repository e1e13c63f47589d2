import { refuseTagging } from '../../../../config/shared-tags/target';
import type { awsSteps } from '../../../../constructs/aws/steps';
import type { InputOf } from '../../../../constructs/core/step-descriptor';
import { awsTagProblems } from '../tag-checks';

export async function run({
  access,
  targets,
}: InputOf<(typeof awsSteps)['check-tags']>): Promise<void> {
  refuseTagging(await awsTagProblems(access, targets));
}
