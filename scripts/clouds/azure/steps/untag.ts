import type { azureSteps } from '../../../../constructs/azure/steps';
import type { InputOf } from '../../../../constructs/core/step-descriptor';
import { TagWriter } from '../tag-writer';

export async function run({ access, target }: InputOf<typeof azureSteps.untag>): Promise<void> {
  await (await TagWriter.open(access, target)).untag();
}
