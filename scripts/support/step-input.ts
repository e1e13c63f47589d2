import { gunzipSync } from 'node:zlib';
import { UserError } from '../../config/problems';
import { STEP_INPUT_PREFIX } from '../../constructs/core/step-contract';

/** Takes the input out of the environment, which the programs that a step starts would inherit. */
export function takeStepInput(): unknown {
  let encoded = '';
  for (let piece = 0; process.env[STEP_INPUT_PREFIX + piece]; piece++) {
    encoded += process.env[STEP_INPUT_PREFIX + piece];
    Reflect.deleteProperty(process.env, STEP_INPUT_PREFIX + piece);
  }
  if (!encoded) throw new UserError('Steps are run by Terraform during a deploy.');
  return JSON.parse(gunzipSync(Buffer.from(encoded, 'base64')).toString());
}
