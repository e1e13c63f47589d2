import { blank } from '../../../../import/blanks';
import { variablesOf } from '../../../../import/tfvars';
import { roksVariables } from '../variables';
import { valuesOf, type EntryPoint } from './entry-point';

const schema = roksVariables.omit({
  disable_public_endpoint: true,
  disable_outbound_traffic_protection: true,
  use_existing_cos: true,
  cos_name: true,
  manage_all_addons: true,
  enable_openshift_version_upgrade: true,
  install_required_binaries: true,
  enable_secrets_manager_integration: true,
  existing_secrets_manager_instance_crn: true,
  secrets_manager_secret_group_id: true,
  skip_ocp_secrets_manager_iam_auth_policy: true,
});

const UNKNOWN_KEY = {
  instance_id: blank('the instance_id of the kms_config that fscloud requires'),
  crk_id: blank('the crk_id of the kms_config that fscloud requires'),
};

/** The profile for IBM Cloud for Financial Services: always private, and never with a new COS. */
export const fscloud: EntryPoint = {
  name: 'fscloud',
  title: 'modules/fscloud',
  inputs: Object.keys(schema.shape),

  fits: (given) =>
    Boolean(given.existing_cos_id) ||
    (String(given.enable_registry_storage) === 'false' && 'kms_config' in given),

  madeCall: (module) => /(^|\.)module\.fscloud\.$/.test(module),

  read(inputs, running) {
    const { variables, notes } = variablesOf(inputs, schema);
    // For these two, Terraform passes a null on in place of the default.
    const given = valuesOf(inputs);
    return {
      variables: {
        cluster_config_endpoint_type: 'private',
        enable_ocp_console: 'enable_ocp_console' in given ? undefined : true,
        kms_config: running || 'kms_config' in given ? undefined : UNKNOWN_KEY,
        ...variables,
        disable_public_endpoint: true,
        use_existing_cos: true,
      },
      notes,
    };
  },
};
