import { stepNamed } from './kinds';
import { runMain } from './support/run-main';
import { takeStepInput } from './support/step-input';

runMain(() => {
  const input = takeStepInput();
  const name = process.argv.at(-1) ?? '';
  const step =
    stepNamed(name) ??
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- until every step has a descriptor
    (require(`./clouds/${name.replace('/', '/steps/')}`) as { run(input: unknown): Promise<void> });
  return step.run(input);
});
