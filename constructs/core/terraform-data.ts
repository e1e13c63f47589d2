import {
  TerraformResource,
  type TerraformResourceLifecycle,
  type ITerraformDependable,
} from 'cdktf';
import type { Construct } from 'constructs';
import { addressOf, type Expression } from './expression';

export interface TerraformDataProps {
  readonly input?: unknown;
  /** The resource is replaced when this changes. */
  readonly triggers?: unknown;
  /** One instance per key, or an expression for such a map. An empty map keeps the block. */
  readonly forEach?: Readonly<Record<string, unknown>> | Expression | string;
  readonly count?: number | Expression | string;
  readonly dependsOn?: readonly ITerraformDependable[];
  readonly lifecycle?: TerraformResourceLifecycle;
}

/** `terraform_data`. cdktf's own class for it runs the Terraform binary during synth. */
export class TerraformData extends TerraformResource {
  constructor(
    scope: Construct,
    id: string,
    private readonly props: TerraformDataProps = {},
  ) {
    super(scope, id, {
      terraformResourceType: 'terraform_data',
      dependsOn: props.dependsOn && [...props.dependsOn],
      lifecycle: props.lifecycle,
    });
    if (props.forEach !== undefined) this.addOverride('for_each', props.forEach);
    if (props.count !== undefined) this.addOverride('count', props.count);
  }

  /** Changes whenever the resource is replaced. */
  get id(): string {
    return this.getStringAttribute('id');
  }

  /** The address in Terraform's plans and state, without an instance key. */
  get address(): string {
    return addressOf(this);
  }

  protected override synthesizeAttributes(): Record<string, unknown> {
    return { input: this.props.input, triggers_replace: this.props.triggers };
  }
}
