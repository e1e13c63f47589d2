import { InputError, UserError } from '../../config/problems';
import { importCluster } from '../import';
import type { ImportOptions } from '../import/importer';
import { allImporters } from '../kinds';

export async function run(tfvars: string, options: ImportOptions): Promise<void> {
  const { text, notes, problems } = await importCluster(allImporters(), tfvars, options);
  process.stdout.write(text);
  if (notes.length > 0) {
    const count = notes.length === 1 ? '1 note' : `${notes.length} notes`;
    console.error(`The file starts with ${count} on what was left out, assumed or changed.`);
  }
  if (problems.length > 0) {
    const { message } = new InputError(problems);
    throw new UserError(`The printed file needs these changes before it synthesizes:\n${message}`);
  }
}
