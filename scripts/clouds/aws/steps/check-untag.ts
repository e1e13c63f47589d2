import type { awsSteps } from '../../../../constructs/aws/steps';
import type { InputOf } from '../../../../constructs/core/step-descriptor';
import { refuseChangedTag } from '../tag-checks';

export function run({ access, target }: InputOf<(typeof awsSteps)['check-untag']>): Promise<void> {
  return refuseChangedTag(access, target);
}
