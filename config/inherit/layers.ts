import { existsSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { InputError, type Problem } from '../problems';
import { secretIn } from '../secrets';
import { asOnDisk, besideFile, namesIn } from '../source/paths';
import type { SourceNode } from '../source/tree';
import { nearest } from '../suggest';
import type { SourceFiles } from './source-files';

const MAX_CHAIN = 10;
const MAX_SHARED_FILES = 50;

/**
 * The files that `own` extends, directly or not, and then itself. A file comes after all that it
 * extends, and only once, so that a base which two files share cannot undo the first one's settings.
 */
export function layersOf(own: SourceNode, files: SourceFiles): SourceNode[] {
  const layers: SourceNode[] = [];
  const problems: Problem[] = [];
  const seen = new Set<string>();

  const follow = (link: SourceNode, chain: readonly string[]): void => {
    const refuse = (message: string, remedy: string): void => {
      problems.push({ file: link.file, line: link.line, field: 'extends', message, remedy });
    };
    const written = link.typed;
    if (!written || /:\/\/|[\n{]/.test(written) || secretIn(written)) {
      return refuse(
        'This is not a path.',
        'Give a path relative to this file, or a list of paths.',
      );
    }
    const file = asOnDisk(besideFile(link.file, written));
    if (chain.some((earlier) => resolve(earlier) === resolve(file))) {
      const circle = [
        ...chain.slice(chain.findIndex((one) => resolve(one) === resolve(file))),
        file,
      ];
      return refuse(`These extend each other: ${circle.join(' → ')}.`, 'Remove one link.');
    }
    if (seen.has(resolve(file)) || seen.size > MAX_SHARED_FILES) return;
    seen.add(resolve(file));
    if (seen.size > MAX_SHARED_FILES) {
      return refuse(`A cluster may extend ${MAX_SHARED_FILES} files in all.`, 'Join some of them.');
    }
    if (chain.length > MAX_CHAIN) {
      return refuse(`A chain may be ${MAX_CHAIN} shared files long.`, 'Join some of them.');
    }
    if (!existsSync(file)) return refuse(`${file} does not exist.`, remedyForMissing(file));
    try {
      visit(files.read(file), [...chain, file]);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      for (const problem of error.problems) problems.push(problem);
    }
  };

  const visit = (layer: SourceNode, chain: readonly string[]): void => {
    if (!layer.entries && layer !== own) {
      const [message, remedy] = ['This is not a mapping.', 'Write keys as in a cluster file.'];
      problems.push({ file: layer.file, line: layer.line, field: '', message, remedy });
    }
    const named = layer.entries?.get('extends');
    const links = !named || named.scalar === null ? [] : (named.items ?? [named]);
    for (const link of links) follow(link, chain);
    layers.push(layer);
  };

  visit(own, [own.file]);
  if (problems.length > 0) throw new InputError(problems);
  return layers;
}

function remedyForMissing(file: string): string {
  const [name, others] = [basename(file), namesIn(dirname(file))];
  const meant = nearest(name, others) ?? nearest(`${name}.yaml`, others);
  return meant ? `Did you mean "${meant}"?` : 'The path is relative to this file.';
}
