/** No shell is involved, and Node finds the package wherever it is installed. */
export const STEP_RUNNER = ['node', '-e', "require('openshift-cdktf/step')"];

/** Before a name, it has the runner do a read instead of a step. */
export const READ_COMMAND = 'read';

/**
 * A step's input is gzipped JSON in base64, cut into the variables `<this>0`, `<this>1` and so on.
 * Linux takes 128 KiB in one variable, and Windows 32 K characters.
 */
export const STEP_INPUT_PREFIX = 'OPENSHIFT_CDKTF_STEP_INPUT_';
export const STEP_INPUT_PIECE = 30_000;

/** The name of the `terraform_data` whose input lists the IDs of the steps that have finished. */
export const STEP_RECEIPT = 'steps_done';
