import type { z } from 'zod';
import { InputError } from '../../config/problems';
import { checkSource } from '../../config/source/check';
import { readTextFile, refuseFile } from '../../config/source/text-file';
import type { SourceNode } from '../../config/source/tree';
import { MAX_DEPTH, parseYaml } from '../../config/source/yaml-file';
import { parseHcl } from './hcl';
import { withoutNulls } from './nulls';

const MAX_BYTES = 256 * 1024;

/** A .tfvars file, or JSON if its name says so, as for Terraform. */
export async function readTfvars(file: string): Promise<SourceNode> {
  const text = readTextFile(file, MAX_BYTES);
  return /\.json$/i.test(file) ? parseJson(file, text) : parseHcl(file, text);
}

/** JSON is YAML, whose reader knows lines, repeated keys and limits. */
function parseJson(file: string, text: string): SourceNode {
  try {
    const root = parseYaml(file, text);
    // Terraform's way to write a comment in JSON.
    root.entries?.delete('//');
    return root;
  } catch (error) {
    const lines = (error instanceof InputError ? error.problems : [])
      .filter(({ message }) => message.startsWith('Not valid YAML'))
      .map(({ line }) => line);
    if (lines.length === 0) throw error;
    // The reader's own words are about YAML, and all but its first complaint follow from that one.
    const remedy = `Check commas, brackets and quotes, and remove comments. Nest at most ${MAX_DEPTH} levels.`;
    refuseFile(
      file,
      'Not valid JSON.',
      remedy,
      lines.reduce((a, b) => Math.min(a, b)),
    );
  }
}

/** Checks the types. Names that the module does not know become notes, as Terraform goes on too. */
export function variablesOf<Variables>(
  root: SourceNode,
  schema: z.ZodType<Variables>,
): { variables: Variables; notes: string[] } {
  const { value, problems } = checkSource(withoutNulls(root, schema), schema);
  if (!value) throw new InputError(problems.filter(({ message }) => message !== 'Unknown key.'));
  const notes = problems.map(({ field, line, remedy }) => {
    const hint = remedy.startsWith('Did you mean') ? ` ${remedy}` : '';
    return `${field} (line ${line}) is not carried over: the module has no such input.${hint}`;
  });
  return { variables: value, notes };
}
