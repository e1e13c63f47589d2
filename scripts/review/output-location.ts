import type { StackOutput, TerraformJson } from '../project/stack-output';

const withoutWorkingDir = (key: string, value: unknown): unknown =>
  key === 'working_dir' && String(value).startsWith('..') ? undefined : value;

/** Leaves out the way from the output folder to the project, which depends on where synth wrote. */
export function withoutLocation(stack: StackOutput): StackOutput {
  const json = JSON.parse(JSON.stringify(stack.json, withoutWorkingDir)) as TerraformJson;
  if (stack.backend?.type !== 'local') return { ...stack, json };
  const { type, ...local } = stack.backend;
  return { ...stack, json: { ...json, terraform: { ...json.terraform, backend: { local } } } };
}
