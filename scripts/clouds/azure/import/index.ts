import { UserError } from '../../../../config/problems';
import type { Importer } from '../../../import/importer';
import { variablesOf } from '../../../import/tfvars';
import { toFields } from './convert';
import { leftBehind } from './left-behind';
import { readNamedFiles } from './named-files';
import { azureVariables } from './variables';

/** Reads the variables of terraform-openshift4-azure. */
export const azureImporter: Importer = {
  kind: 'azure-upi',
  entryPoints: ['openshift4-azure'],
  readsState: false,

  recognise(names) {
    const known = names.filter((name) => Object.hasOwn(azureVariables.shape, name));
    // Other modules too have a cluster_name, an openshift_version or a worker_count.
    const isAzure = known.some((name) => name.startsWith('azure_') || name === 'base_domain');
    return isAzure ? known.length : 0;
  },

  convert(inputs, { state }) {
    if (state) {
      throw new UserError(
        'An Azure cluster cannot be adopted: its machines are tied to the ignition files of the old module. Leave out --state to describe a new cluster like it.',
      );
    }
    const { variables, notes: unknown } = variablesOf(inputs, azureVariables);
    const { contents, notes } = readNamedFiles(variables, inputs.file);
    return {
      fields: toFields(variables, contents),
      notes: [...leftBehind(variables), ...notes, ...unknown],
    };
  },
};
