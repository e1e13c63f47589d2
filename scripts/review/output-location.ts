import { isMapping } from '../../config/mapping';
import { STEP_RUNNER } from '../../constructs/core/step-contract';
import type { StackOutput, TerraformJson } from '../project/stack-output';

function withoutWorkingDir(_key: string, block: unknown): unknown {
  if (!isMapping(block) || block.working_dir === undefined) return block;
  const isOurs = String(block.program ?? block.interpreter).startsWith(String(STEP_RUNNER));
  return isOurs ? { ...block, working_dir: undefined } : block;
}

/** Leaves out the way from the output folder to the project, which depends on where synth wrote. */
export function withoutLocation(stack: StackOutput): StackOutput {
  const json = JSON.parse(JSON.stringify(stack.json, withoutWorkingDir)) as TerraformJson;
  if (stack.backend?.type !== 'local') return { ...stack, json };
  const { type, ...local } = stack.backend;
  return { ...stack, json: { ...json, terraform: { ...json.terraform, backend: { local } } } };
}
