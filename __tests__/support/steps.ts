import { gzipSync } from 'node:zlib';
import { STEP_INPUT_PREFIX } from '../../constructs/core/step-contract';
import type { Project } from './project';

/** Runs a step as Terraform does, without its start-up time. */
export function runStep(project: Project, name: string, input: object, cwd?: string) {
  project.env[`${STEP_INPUT_PREFIX}0`] = gzipSync(JSON.stringify(input)).toString('base64');
  return project.run('node', ['-e', "require('openshift-cdktf/step')", name], cwd);
}
