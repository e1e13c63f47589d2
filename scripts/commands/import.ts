import { InputError, UserError } from '../../config/problems';
import { azureImporter } from '../clouds/azure/import';
import { roksImporter } from '../clouds/ibm/import';
import { importCluster } from '../import';
import type { Importer, ImportOptions } from '../import/importer';

export const IMPORTERS: readonly Importer[] = [roksImporter, azureImporter];

export async function run(tfvars: string, options: ImportOptions): Promise<void> {
  const { text, notes, problems } = await importCluster(IMPORTERS, tfvars, options);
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
