import { KIND_NAMES } from './kinds';
import { readStartOf } from './source/text-file';
import { nearest } from './suggest';

/** A key with the first word of its value, which may stand in a list or after a comment. */
const ENTRY = String.raw`["']?([\w<]{1,20})["']?[ \t]{0,40}:(?=(?:[\s\["'-]|&\w{1,40}|#.{0,200}\n){0,200}([^\s"',\]}]{0,300}))`;
const ANYWHERE = new RegExp(String.raw`(?<![\w<])${ENTRY}`, 'g');
const TELLING_KEYS = ['installConfig', 'workerPools'];

/**
 * Tells a cluster file in a subfolder from a manifest, an install-config or any other YAML: it has
 * one of our kinds, or extends a file. This does not parse, and forgives slips, so that a cluster
 * file with a mistake gets its error instead of being skipped.
 */
export function looksLikeCluster(file: string): 'yes' | 'no' | 'perhaps' {
  const text = readStartOf(file);
  const [, indent = '', first] = /^(?!---|%|```)([ \t]{0,40})([^\s#])/m.exec(text) ?? [];
  const isFlow = first === '{' || /^<<:/m.test(text);
  const entries = [
    ...text.matchAll(isFlow ? ANYWHERE : new RegExp(`^(?:${indent})?${ENTRY}`, 'gm')),
  ];
  const isManifest = entries.some(([, key]) => key === 'apiVersion');
  const isCluster = entries.some(([, key = '', value = '']) => {
    if (isManifest) return key === 'kind' && KIND_NAMES.some((kind) => kind === value);
    if (nearest(key, ['extends'])) return /^(\.{1,2}[/\\]|_)|\.ya?ml$/i.test(value);
    return /^[kind]{3,5}$/i.test(key) && nearest(value, KIND_NAMES) !== undefined;
  });
  if (isCluster) return 'yes';
  return !isManifest && entries.some(([, key = '']) => TELLING_KEYS.includes(key)) ? 'perhaps' : 'no';
}
