/** The environment variable that carries a step's input, as JSON. */
export const STEP_INPUT_VARIABLE = 'OPENSHIFT_CDKTF_STEP_INPUT';

/** The name of the `terraform_data` whose input lists the IDs of the steps that have finished. */
export const STEP_RECEIPT = 'steps_done';
