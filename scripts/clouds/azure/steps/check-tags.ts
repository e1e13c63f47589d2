import { refuseTagging } from '../../../../config/shared-tags/target';
import type { azureSteps } from '../../../../constructs/azure/steps';
import type { InputOf } from '../../../../constructs/core/step-descriptor';
import { Arm } from '../arm';
import { azureTagProblems } from '../tag-checks';

export async function run(input: InputOf<(typeof azureSteps)['check-tags']>): Promise<void> {
  refuseTagging(await azureTagProblems(await Arm.connect(input.access), input.targets));
}
