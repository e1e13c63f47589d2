import type { awsSteps } from '../../../../constructs/aws/steps';
import type { InputOf } from '../../../../constructs/core/step-descriptor';
import { untag } from '../tagging';

export function run({ access, target }: InputOf<typeof awsSteps.untag>): Promise<void> {
  return untag(access, target);
}
