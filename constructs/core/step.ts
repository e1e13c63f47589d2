import type { Construct } from 'constructs';
import { fromStackFolder } from './project';
import { STEP_INPUT_VARIABLE } from './step-contract';
import { TerraformData, type TerraformDataProps } from './terraform-data';

export interface StepProps<Input> extends TerraformDataProps {
  /** The module below scripts/steps, such as `azure/wait-for-bootstrap`. */
  readonly run: string;
  /** Kept in the state, so never a secret. An edit updates it without running the step again. */
  readonly input: Input;
  /**
   * Defaults to `create`. Terraform runs a destroy step on replacement too, with the input last
   * applied, and skips it when its block is gone.
   */
  readonly when?: 'create' | 'destroy';
  /** Switches that override the input, so that a destroy step obeys the file as it is now. */
  readonly current?: Readonly<Record<string, boolean>>;
}

/** A TypeScript step that Terraform runs during a deploy, in the project's folder. */
export class Step<Input> extends TerraformData {
  readonly when: 'create' | 'destroy';

  constructor(scope: Construct, id: string, props: StepProps<Input>) {
    super(scope, id, props);
    this.when = props.when ?? 'create';
    const input = props.current
      ? `merge(self.input, ${JSON.stringify(props.current)})`
      : 'self.input';
    // No shell is involved, and Node finds the package wherever it is installed.
    const localExec = {
      interpreter: ['node', '-e', "require('openshift-cdktf/step')"],
      command: props.run,
      working_dir: fromStackFolder(this),
      environment: { [STEP_INPUT_VARIABLE]: `\${jsonencode(${input})}` },
      quiet: true,
      when: props.when,
    };
    this.addOverride('provisioner', [{ 'local-exec': localExec }]);
  }
}
