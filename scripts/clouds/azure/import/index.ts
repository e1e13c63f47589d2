import type { SourceNode } from '../../../../config/source/tree';
import type { Imported } from '../../../import/cluster-text';
import { variablesOf } from '../../../import/tfvars';
import { toFields } from './convert';
import { leftBehind } from './left-behind';
import { readNamedFiles } from './named-files';
import { azureVariables } from './variables';

/** From the variables of terraform-openshift4-azure. */
export function importAzure(root: SourceNode): Imported {
  const { variables, notes: unknown } = variablesOf(root, azureVariables);
  const { contents, notes } = readNamedFiles(variables, root.file);
  return {
    kind: 'azure-upi',
    fields: toFields(variables, contents),
    notes: [...leftBehind(variables), ...notes, ...unknown],
  };
}
