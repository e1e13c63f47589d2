import type { TerraformResource } from 'cdktf';
import { StackDeclarations } from './declarations';
import { hcl, quoted, type Expression } from './expression';
import { fromStackFolder } from './project';
import { STEP_INPUT_PIECE, STEP_INPUT_PREFIX, STEP_RUNNER } from './step-contract';
import type { StepDescriptor } from './step-descriptor';

/** The variables that carry an input to the runner. */
function environmentFor(input: Expression): Expression {
  const numbers = hcl`range(ceil(length(text) / ${STEP_INPUT_PIECE}))`;
  const name = hcl`join("", [${quoted(STEP_INPUT_PREFIX)}, i])`;
  const piece = hcl`substr(text, i * ${STEP_INPUT_PIECE}, ${STEP_INPUT_PIECE})`;
  // In a provisioner, only a `for` can give a name to a value.
  return hcl`[for text in [base64gzip(jsonencode(${input}))] : { for i in ${numbers} : ${name} => ${piece} }][0]`;
}

/** Has Terraform start the step runner in the project's folder when it creates or destroys `resource`. */
export function runAsStep(
  resource: TerraformResource,
  { name, when }: StepDescriptor,
  input: Expression,
): void {
  const localExec = {
    interpreter: STEP_RUNNER,
    command: name,
    working_dir: fromStackFolder(resource),
    environment: String(environmentFor(input)),
    quiet: true,
    when,
  };
  resource.addOverride('provisioner', [{ 'local-exec': localExec }]);
  StackDeclarations.of(resource).addBookkeeping(resource);
}
