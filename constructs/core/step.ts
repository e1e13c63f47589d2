import type { Construct } from 'constructs';
import type { z } from 'zod';
import { Expression, hcl } from './expression';
import type { StepDescriptor } from './step-descriptor';
import { runAsStep } from './step-provisioner';
import { TerraformData, type TerraformDataProps } from './terraform-data';

/** A value of which Terraform may work out any part. */
export type Computable<Value> =
  | Expression
  | (Value extends object ? { readonly [Key in keyof Value]: Computable<Value[Key]> } : Value);

type Switches<Input> = {
  readonly [Key in keyof Input as Input[Key] extends boolean | undefined ? Key : never]?: boolean;
};

export interface StepProps<Schema extends z.ZodType> extends TerraformDataProps {
  readonly step: StepDescriptor<Schema>;
  /** An edit updates it without running the step again. `triggers` do that. */
  readonly input: Computable<z.input<NoInfer<Schema>>>;
  /** Overrides the input, so that a destroy step obeys the file as it is now. */
  readonly current?: Switches<z.input<NoInfer<Schema>>>;
}

/** Superseded by `StepProps`. */
export interface UntypedStepProps<Input> extends TerraformDataProps {
  readonly run: string;
  readonly input: Input;
  readonly when?: 'create' | 'destroy';
  readonly current?: Readonly<Record<string, boolean>>;
}

/** A TypeScript step that Terraform runs during a deploy, in the project's folder. */
export class Step<Schema> extends TerraformData {
  constructor(
    scope: Construct,
    id: string,
    props: StepProps<Schema & z.ZodType> | UntypedStepProps<Schema>,
  ) {
    super(scope, id, props);
    const { name, when } = 'step' in props ? props.step : { ...props, name: props.run };
    const input = props.current
      ? hcl`merge(self.input, ${new Expression(JSON.stringify(props.current))})`
      : hcl`self.input`;
    runAsStep(this, { name, when }, input);
  }
}
