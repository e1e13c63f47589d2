import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../config/problems';
import { FIELDS_FILE, type FieldsFile } from '../../stacks/output-files';

export type Block = Readonly<Record<string, unknown>>;
type BlocksByType = Readonly<Record<string, Readonly<Record<string, Block>>>>;

export interface TerraformJson {
  readonly terraform?: { readonly backend?: Block; readonly required_providers?: Block };
  readonly provider?: Block;
  readonly resource?: BlocksByType;
  readonly data?: BlocksByType;
  readonly locals?: Block;
  readonly output?: Readonly<Record<string, Block>>;
  readonly moved?: readonly { readonly from: string; readonly to: string }[];
}

/** What synth wrote for one stack. A stack composed in TypeScript has no kind and no fields. */
export interface StackOutput extends Partial<FieldsFile> {
  readonly name: string;
  readonly json: TerraformJson;
}

/** The files of one stack, unparsed, since most stacks are the same on both sides. */
export interface StackFiles {
  readonly terraform: string;
  readonly fields: string;
}

export function readOutput(outdir: string, only?: readonly string[]): Map<string, StackFiles> {
  const read = (...path: string[]): string => readFileSync(join(outdir, ...path), 'utf8');
  try {
    // The manifest, because the folder may still hold the stacks of an earlier run.
    const { stacks } = JSON.parse(read('manifest.json')) as { stacks: object };
    const names = Object.keys(stacks).filter((name) => only?.includes(name) ?? true);
    return new Map(
      names.map((name) => {
        const hasFields = existsSync(join(outdir, 'stacks', name, FIELDS_FILE));
        const fields = hasFields ? read('stacks', name, FIELDS_FILE) : '{}';
        return [name, { terraform: read('stacks', name, 'cdk.tf.json'), fields }];
      }),
    );
  } catch {
    throw new UserError(`${outdir} is not the whole output of a synth. Give a cdktf.out folder.`);
  }
}

export function parseStack(name: string, files: StackFiles): StackOutput {
  const json = JSON.parse(files.terraform) as TerraformJson;
  return { ...(JSON.parse(files.fields) as Partial<FieldsFile>), name, json };
}
