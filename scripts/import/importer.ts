import type { KindName } from '../../config/kinds';
import type { SourceNode } from '../../config/source/tree';

/** A cluster file in the making. */
export interface Imported {
  /** Every key but `kind`. What is missing or wrong is left for the cluster check to name. */
  readonly fields: Readonly<Record<string, unknown>>;
  /** What was left out, assumed or changed. Never holds a secret. */
  readonly notes: readonly string[];
}

export interface ImportOptions {
  /** The file with the old module's Terraform state. */
  readonly state?: string;
  /** One of an importer's `entryPoints`. Left out: the importer tells it from the inputs. */
  readonly from?: string;
}

/** Turns the inputs of one older Terraform module into a cluster file. */
export interface Importer {
  readonly kind: KindName;
  /** The names by which `--from` picks the module, or a part of it with inputs of its own. */
  readonly entryPoints: readonly string[];
  /** Whether it takes over a running cluster. Its inputs may then be empty. */
  readonly readsState: boolean;
  /** How many of these variable names are its inputs, or 0 if none points to this module. */
  recognise(names: readonly string[]): number;
  convert(inputs: SourceNode, options: ImportOptions): Imported;
}
