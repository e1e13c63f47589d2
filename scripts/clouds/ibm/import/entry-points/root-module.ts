import { variablesOf } from '../../../../import/tfvars';
import { roksVariables } from '../variables';
import type { EntryPoint } from './entry-point';
import { fscloud } from './fscloud';

export const rootModule: EntryPoint = {
  name: 'base-ocp-vpc',
  title: 'the root module',
  inputs: Object.keys(roksVariables.shape),

  fits(given) {
    if ('disable_public_endpoint' in given || 'use_existing_cos' in given) return true;
    // Without use_existing_cos, the root module would ignore it.
    if (given.existing_cos_id) return false;
    const hasOwnInput = this.inputs.some((name) => name in given && !fscloud.inputs.includes(name));
    // A caller that computes the VPC may compute what `fscloud` requires too.
    return hasOwnInput || 'vpc_id' in given;
  },

  read: (inputs) => variablesOf(inputs, roksVariables),
};
