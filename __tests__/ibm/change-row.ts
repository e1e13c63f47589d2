import type { Cloud } from '../support/ibm';
import type { Edit } from '../support/synth';
import { poolOf, type Deployment } from './deployment';

/** One edit of a running cluster's file, and what a deploy makes of it. */
export interface Row {
  readonly edit: string;
  /** What happens in the cloud beforehand. */
  readonly given?: (cloud: Cloud) => unknown;
  readonly file: Edit;
  /** The plan fails with this. */
  readonly refused?: RegExp;
  /** Or the plan holds just these IBM resources, and the cloud sees just these calls. */
  readonly planned?: string[];
  readonly calls?: unknown[];
  readonly then?: (d: Deployment, result: Awaited<ReturnType<Deployment['deploy']>>) => unknown;
}

export const set =
  (values: object): Edit =>
  (file) =>
    Object.assign(file, values);
export const setPool =
  (name: string, values: object): Edit =>
  (file) =>
    Object.assign(poolOf(file, name), values);
export const both =
  (...edits: Edit[]): Edit =>
  (file) =>
    edits.forEach((edit) => edit(file));
