import { UserError } from '../config/problems';
import { STEP_INPUT_VARIABLE } from '../constructs/core/step-contract';
import { runMain } from './support/run-main';

/** What each module below scripts/steps exports. */
interface StepModule {
  run(input: unknown): Promise<void>;
}

runMain(() => {
  const name = process.argv.at(-1) ?? '';
  const input = process.env[STEP_INPUT_VARIABLE];
  if (!input || !/^[a-z]+\/[a-z-]+$/.test(name)) {
    throw new UserError('Steps are run by Terraform during a deploy.');
  }
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- a step loads only its own SDK
  return (require(`./clouds/${name.replace('/', '/steps/')}`) as StepModule).run(JSON.parse(input));
});
