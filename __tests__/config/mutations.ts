import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, type Path } from '../../config/problems';
import { loadClusters } from '../../config/cluster-folder';
import { writeFiles } from '../support/scratch';
import { REPOSITORY } from '../support/tools';

/** Text that Terraform, cdktf, YAML or a shell would act on if it were not kept as text. */
export const HOSTILE = '${boom}%{if}"\\$${TfToken[TOKEN.1]}`id`';

type Tree = Record<string | number, unknown>;

export function pathsIn(value: unknown): Path[] {
  if (typeof value !== 'object' || !value) return [];
  return Object.entries(value).flatMap(([key, inner]) => [
    [key],
    ...pathsIn(inner).map((path) => [key, ...path]),
  ]);
}

export const valueAt = (file: object, path: Path) =>
  path.reduce<unknown>((tree, key) => (tree as Tree)[key], file);

export function withValue(file: object, path: Path, value: unknown): object {
  const copy = JSON.parse(JSON.stringify(file));
  (valueAt(copy, path.slice(0, -1)) as Tree)[path.at(-1)!] = value;
  return copy;
}

/** Gives a project the files that the examples refer to. */
export function addExampleFiles(folder: string) {
  const filter = (path: string) => !/examples\/([^/]+\.yaml|fleet)$/.test(path);
  cpSync(join(REPOSITORY, 'examples'), join(folder, 'clusters'), { recursive: true, filter });
}

/** Writes the file as the stack `test`, and expects any refusal of it to be a clear one. */
export function isAccepted(folder: string, file: object) {
  writeFiles(folder, { 'clusters/test.yaml': file });
  try {
    loadClusters({ folder: join(folder, 'clusters'), projectDir: folder });
    return true;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    for (const { line, message, remedy } of error.problems) {
      expect(line).toBeGreaterThan(0);
      expect(`${message} ${remedy}`).not.toMatch(/undefined|\[object|NaN|\0/);
      expect(remedy.length).toBeGreaterThan(5);
    }
    return false;
  }
}
