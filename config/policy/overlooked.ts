import { join } from 'node:path';
import type { Problem } from '../problems';
import { namesIn } from '../source/paths';
import { readStartOf } from '../source/text-file';

export const POLICY_FILE = /^_policy\.ya?ml$/i;

/** Not an editor's hidden copy, nor a backup such as `_policy.yaml.orig`. */
const LIKE_A_POLICY = /^(?!\.)(?=.*(polic|rule))([^.]*|.*\.(ya?ml|json|txt))$/i;

function holdsRules(file: string): boolean {
  const text = readStartOf(file);
  return /\brules["']?\s*:/.test(text) && /\brequire["']?\s*:/.test(text);
}

/** Rules under a wrong name, or among the shared files, would let every cluster pass. */
export function overlookedPolicies(folder: string): Problem[] {
  const names = namesIn(folder).filter((name) => !POLICY_FILE.test(name));
  const candidatesIn = (place: string, found = namesIn(place)): string[] =>
    found.filter((name) => LIKE_A_POLICY.test(name)).map((name) => join(place, name));
  const shared = names.filter((name) => name.startsWith('_')).map((name) => join(folder, name));
  return [...candidatesIn(folder, names), ...shared.flatMap((place) => candidatesIn(place))]
    .filter(holdsRules)
    .map((file) => ({
      file,
      line: 1,
      field: '',
      message: 'These rules would hold for no cluster.',
      remedy: `Move them to ${join(folder, '_policy.yaml')}, or end this file's name with ".off".`,
    }));
}
