import type { azureSteps } from '../../../../constructs/azure/steps';
import type { InputOf } from '../../../../constructs/core/step-descriptor';
import { Arm } from '../arm';
import { removeBootstrap } from '../machines';
import { refuseForeignMark } from '../ownership';

export async function run(input: InputOf<(typeof azureSteps)['remove-bootstrap']>): Promise<void> {
  const arm = await Arm.connect(input);
  await refuseForeignMark(arm, input, input.claim);
  await removeBootstrap(arm, input);
}
