import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { z } from 'zod';
import { backendSchema, defaultBackend, type Backend } from './backend';
import { stackNameOf } from './cluster-names';
import type { CheckContext, Claim } from './kind';
import { KIND_NAMES, kindNamed, type Configs, type KindName } from './kinds';
import { InputError, type Problem } from './problems';
import { checkSource } from './source/check';
import { misplacedSecrets } from './source/misplaced-secrets';
import { closestNode, problemAt, type SourceNode } from './source/tree';
import { readYamlFile } from './source/yaml-file';

export interface ClusterOf<Name extends KindName> {
  readonly kind: Name;
  readonly stack: string;
  readonly file: string;
  readonly backend: Backend;
  /** The line of `backend`, or else the first line. */
  readonly backendLine: number;
  readonly config: Configs[Name];
  /** What no other file may claim, with the place of each claim. */
  readonly claims: readonly (Claim & Pick<Problem, 'file' | 'line'>)[];
}

/** A checked cluster file. */
export type Cluster = { [Name in KindName]: ClusterOf<Name> }[KindName];

const kindSchema = z.looseObject({ kind: z.enum(KIND_NAMES) });
const withBackend = z.looseObject({ backend: backendSchema.optional() });

/** Reads and checks one cluster file. Throws an `InputError` with all its mistakes. */
export function loadClusterFile(file: string, projectDir = '.'): Cluster {
  return checkCluster(readYamlFile(file), projectDir);
}

export function checkCluster(root: SourceNode, projectDir = '.'): Cluster {
  const { file } = root;
  const head = checkSource(root, kindSchema);
  const state = checkSource(root, withBackend);
  if (!head.value)
    throw new InputError(root.entries ? [...head.problems, ...state.problems] : head.problems);

  const problems = state.problems;
  const inProject = (local: string): string => relative(projectDir, local).replaceAll(sep, '/');
  const context: CheckContext = {
    report: (path, message, remedy) => problems.push(problemAt(root, path, message, remedy)),
    projectPath: (written) =>
      isAbsolute(written) ? written : inProject(besideFile(file, written)),
    localPath: (written) => besideFile(file, written),
    fileOf: (path) => inProject(closestNode(root, path).file),
  };

  const stack = stackNameOf(file);
  let backend = state.value?.backend ?? defaultBackend(stack);
  if (state.value?.backend?.type === 'local') {
    backend = { type: 'local', path: context.projectPath(state.value.backend.path) };
    if (isAbsolute(backend.path) || /(^|\/)cdktf\.out\//.test(backend.path)) {
      const remedy = 'Give a path relative to this file and outside cdktf.out, which synth wipes.';
      context.report(['backend', 'path'], 'The state cannot be kept there.', remedy);
    }
  }
  const backendLine = root.entries?.get('backend')?.line ?? 1;

  // Top-level keys that start with "x-" only hold anchors, as in Compose files.
  for (const key of root.entries?.keys() ?? []) {
    if (/^(kind|backend)$|^x-/.test(key)) root.entries?.delete(key);
  }
  const kind = kindNamed(head.value.kind);
  let config: object | undefined;
  if (inlineInstallConfig(root, problems)) {
    const secrets = misplacedSecrets(root);
    const body = checkSource(root, kind.schema, ['kind', 'backend']);
    // A schema that refuses a secret knows better where it belongs.
    const refused = new Set(body.problems.map(({ field }) => field));
    for (const problem of body.problems) problems.push(problem);
    for (const problem of secrets) if (!refused.has(problem.field)) problems.push(problem);
    // The checks across fields quote values.
    if (body.value && secrets.length === 0) config = kind.resolve(body.value, context);
  }
  if (problems.length > 0) throw new InputError(problems);
  const claims = kind.claims(config as object).map((claim) => {
    const { file, line } = closestNode(root, claim.field.split('.'));
    return { ...claim, file, line };
  });
  return { kind: head.value.kind, stack, file, backend, backendLine, config, claims } as Cluster;
}

function besideFile(file: string, written: string): string {
  return isAbsolute(written) ? written : join(dirname(file), written.replaceAll('\\', '/'));
}

/** Puts the file that `installConfig` names in its place, keeping that file's line numbers. */
function inlineInstallConfig(root: SourceNode, problems: Problem[]): boolean {
  const written = root.entries?.get('installConfig')?.scalar;
  if (typeof written !== 'string') return true;
  if (/[\n{]/.test(written)) {
    const remedy = 'Give the path of a file, or write the mapping itself without "|" or quotes.';
    problems.push(problemAt(root, ['installConfig'], 'This is a block of text.', remedy));
    return false;
  }
  try {
    root.entries?.set('installConfig', readYamlFile(besideFile(root.file, written)));
    return true;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const remedy = 'The path is relative to this file. See the problems listed for it.';
    problems.push(problemAt(root, ['installConfig'], `Cannot use ${written}.`, remedy));
    for (const problem of error.problems) problems.push(problem);
    return false;
  }
}
