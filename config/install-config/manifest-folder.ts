import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isScalar, parseAllDocuments } from 'yaml';
import { UserError } from '../problems';
import { readTextFile } from '../source/text-file';

const MANIFEST = /\.(ya?ml|json)$/;

/** The manifests in a folder, by file name. One that the cluster cannot read would stall bootstrap. */
export function readManifestFolder(folder: string): Record<string, string> {
  let entries;
  try {
    entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => name[0] !== '.');
  } catch (error) {
    throw new UserError(
      `Cannot read the folder ${folder} (${(error as NodeJS.ErrnoException).code}).`,
    );
  }
  const inner = entries.find((entry) => entry.isDirectory());
  if (inner) throw new UserError(`${join(folder, inner.name)} is a folder, which is not read.`);
  const names = entries.map(({ name }) => name).filter((name) => MANIFEST.test(name));
  if (names.length === 0) throw new UserError(`${folder} holds no .yaml, .yml or .json file.`);
  return Object.fromEntries(names.sort().map((name) => [name, readManifest(join(folder, name))]));
}

function readManifest(file: string): string {
  const text = readTextFile(file);
  for (const document of parseAllDocuments(text, { uniqueKeys: false })) {
    // The parser's message quotes the line, which may be a secret.
    const [error] = document.errors;
    if (error) throw new UserError(`${file}:${error.linePos?.[0].line ?? 1} is not valid YAML.`);
    const { contents } = document;
    if (!contents || (isScalar(contents) && contents.value === null)) continue;
    if (document.get('apiVersion') && document.get('kind')) continue;
    throw new UserError(`${file} lacks apiVersion or kind.`);
  }
  return text;
}
