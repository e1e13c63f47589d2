/** The environment variable that carries a step's input, as JSON. */
export const STEP_INPUT_VARIABLE = 'OPENSHIFT_CDKTF_STEP_INPUT';
