import { json } from 'node:stream/consumers';
import { READ_COMMAND } from '../constructs/core/step-contract';
import { readNamed, stepNamed } from './kinds';
import { runMain } from './support/run-main';
import { takeStepInput } from './support/step-input';

function runStep(name: string): Promise<void> {
  const input = takeStepInput();
  const step = stepNamed(name);
  if (!step) throw new Error(`There is no step ${name}. Synthesize again.`);
  return step.run(input);
}

/** Speaks the protocol of Terraform's `external` data source, which takes all of stdout for JSON. */
async function runRead(name: string): Promise<void> {
  console.log = console.error;
  const query = (await json(process.stdin)) as { json: string };
  const seen = await readNamed(name).read(JSON.parse(query.json));
  process.stdout.write(JSON.stringify({ json: JSON.stringify(seen) }));
}

const [name = '', command] = process.argv.toReversed();
runMain(() => (command === READ_COMMAND ? runRead(name) : runStep(name)));
