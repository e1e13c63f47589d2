/** The context key for the folder that holds cdktf.json. Defaults to the working directory. */
export const PROJECT_DIR = 'openshift-cdktf:projectDir';

/** The context key that promises that no stack of the app refers to another. */
export const SEPARATE_STACKS = 'openshift-cdktf:separateStacks';
