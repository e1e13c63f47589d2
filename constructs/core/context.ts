/** The context key for the folder that holds cdktf.json. Defaults to the working directory. */
export const PROJECT_DIR = 'openshift-cdktf:projectDir';
