import { stateLocation } from './backend';
import { loadClusterFile, type Cluster } from './cluster-file';
import { clusterFiles, stackNameOf } from './cluster-names';
import { InputError, UserError, type Problem } from './problems';
import { suggest } from './suggest';

export interface Selection {
  readonly folder: string;
  /** Leave out for every file in the folder. */
  readonly stacks?: readonly string[];
  /** The folder that holds cdktf.json. Defaults to the working directory. */
  readonly projectDir?: string;
}

// cdktf reads stack names as glob patterns and uses them as folder names.
const STACK_NAME = /^[A-Za-z0-9][\w.-]{0,99}$/;

/** Reads and checks a folder of cluster files. Throws an `InputError` with all their mistakes. */
export function loadClusters({ folder, stacks, projectDir }: Selection): Cluster[] {
  const all = clusterFiles(folder);
  if (all.length === 0) throw new UserError(`${folder} holds no cluster file. Add <stack>.yaml.`);
  const names = all.map(stackNameOf);
  const unknown = (stacks ?? []).filter((stack) => !names.includes(stack));
  if (unknown.length > 0) {
    const lines = unknown.map((name) => `${folder} has no ${name}.yaml. ${suggest(name, names)}`);
    throw new UserError(lines.join('\n'));
  }

  const files = all.filter((file) => stacks?.includes(stackNameOf(file)) ?? true);
  const problems = [fileNameProblems(files)];
  const clusters: Cluster[] = [];
  for (const file of files) {
    try {
      clusters.push(loadClusterFile(file, projectDir));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push([...error.problems]);
    }
  }
  problems.push(sharedStateProblems(clusters), sharedClusterProblems(clusters));
  if (problems.some((found) => found.length > 0)) throw new InputError(problems.flat());
  return clusters;
}

function fileNameProblems(files: readonly string[]): Problem[] {
  const seen = new Map<string, string>();
  return files.flatMap((file) => {
    const stack = stackNameOf(file);
    const twin = seen.get(stack.toLowerCase());
    seen.set(stack.toLowerCase(), file);
    const at = { file, line: 1, field: '' };
    if (twin) return { ...at, message: `${twin} names the same stack.`, remedy: 'Rename one.' };
    if (STACK_NAME.test(stack)) return [];
    const remedy = 'Rename the file: a letter or digit, then at most 99 letters, digits and "._-".';
    return { ...at, message: `"${stack}" cannot be a stack name.`, remedy };
  });
}

function sharedStateProblems(clusters: readonly Cluster[]): Problem[] {
  const owners = new Map<string, string>();
  return clusters.flatMap(({ file, backend, backendLine }) => {
    const location = stateLocation(backend);
    const owner = owners.get(location);
    owners.set(location, owner ?? file);
    if (!owner) return [];
    const message = `${owner} keeps its state in the same place, so each would destroy the other.`;
    return {
      file,
      line: backendLine,
      field: 'backend',
      message,
      remedy: 'Give each its own key or path.',
    };
  });
}

/** Two states for one cluster would undo each other's work, and a destroy of one breaks the other. */
function sharedClusterProblems(clusters: readonly Cluster[]): Problem[] {
  const owners = new Map<string, string>();
  return clusters.flatMap(({ file, claims }) => {
    const taken = claims.find(({ what }) => owners.has(what));
    for (const { what } of taken ? [] : claims) owners.set(what, file);
    if (!taken) return [];
    const { what, ...place } = taken;
    const message = `${owners.get(what)} describes ${what} too.`;
    return { ...place, message, remedy: `If this file is a copy, change its ${place.field}.` };
  });
}
