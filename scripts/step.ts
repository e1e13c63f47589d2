import { gunzipSync } from 'node:zlib';
import { UserError } from '../config/problems';
import { STEP_INPUT_PREFIX } from '../constructs/core/step-contract';
import { stepNamed } from './kinds';
import { runMain } from './support/run-main';

/** Takes the input out of the environment, which the programs that a step starts would inherit. */
function takeInput(): string {
  let encoded = '';
  for (let piece = 0; process.env[STEP_INPUT_PREFIX + piece]; piece++) {
    encoded += process.env[STEP_INPUT_PREFIX + piece];
    Reflect.deleteProperty(process.env, STEP_INPUT_PREFIX + piece);
  }
  return encoded;
}

runMain(() => {
  const name = process.argv.at(-1) ?? '';
  const encoded = takeInput();
  if (!encoded) throw new UserError('Steps are run by Terraform during a deploy.');
  const step =
    stepNamed(name) ??
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- until every step has a descriptor
    (require(`./clouds/${name.replace('/', '/steps/')}`) as { run(input: unknown): Promise<void> });
  return step.run(JSON.parse(gunzipSync(Buffer.from(encoded, 'base64')).toString()));
});
