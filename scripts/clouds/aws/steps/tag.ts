import type { awsSteps } from '../../../../constructs/aws/steps';
import type { InputOf } from '../../../../constructs/core/step-descriptor';
import { tag } from '../tagging';

export function run({ access, target }: InputOf<typeof awsSteps.tag>): Promise<void> {
  return tag(access, target);
}
