import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '../../config/problems';
import { runMain } from '../support/run-main';
import { ibmBindings } from './ibm-bindings';

runMain(async () => {
  const schemaFile = process.argv[2];
  if (!schemaFile) throw new UserError('Usage: npm run generate:ibm -- <schema.json>');
  const files = await ibmBindings(schemaFile);

  rmSync('.gen/providers/ibm', { recursive: true, force: true });
  for (const [name, content] of Object.entries(files)) {
    const path = join('.gen', name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
});
