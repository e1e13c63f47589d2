import { checkCluster } from '../../config/cluster-file';
import { kindNamed } from '../../config/kinds';
import { InputError, UserError, type Problem } from '../../config/problems';
import { refuseFile } from '../../config/source/text-file';
import { parseYaml } from '../../config/source/yaml-file';
import { importAzure } from '../clouds/azure/import';
import { azureVariables } from '../clouds/azure/import/variables';
import { clusterText, type Imported } from './cluster-text';
import { importRoks } from '../clouds/ibm/import';
import { roksVariables } from '../clouds/ibm/import/variables';
import { readTfvars } from './tfvars';

export interface ImportResult {
  readonly text: string;
  readonly notes: readonly string[];
  /** What must change in `text` before it synthesizes. */
  readonly problems: readonly Problem[];
}

/** The cluster file for the variables of an older module, and with a state, for what runs. */
export async function importCluster(tfvars: string, stateFile?: string): Promise<ImportResult> {
  const imported = await convert(tfvars, stateFile);
  const text = clusterText(imported, kindNamed(imported.kind).schema);
  try {
    checkCluster(parseYaml('output', text));
    return { text, notes: imported.notes, problems: [] };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { text, notes: imported.notes, problems: error.problems };
  }
}

async function convert(tfvars: string, stateFile?: string): Promise<Imported> {
  const root = await readTfvars(tfvars);
  const names = [...(root.entries?.keys() ?? [])];
  const known = (shape: object): number => names.filter((n) => Object.hasOwn(shape, n)).length;
  const [roks, azure] = [known(roksVariables.shape), known(azureVariables.shape)];
  if (roks === azure && !stateFile) {
    refuseFile(
      tfvars,
      'Cannot tell which module these variables are for.',
      'Give the inputs of terraform-ibm-base-ocp-vpc or terraform-openshift4-azure, under the names that the module uses.',
    );
  }
  if (roks >= azure) return importRoks(root, stateFile);
  if (stateFile) {
    throw new UserError(
      'An Azure cluster cannot be adopted: its machines are tied to the ignition files of the old module. Leave out --state to describe a new cluster like it.',
    );
  }
  return importAzure(root);
}
