import { TerraformElement, TerraformStack } from 'cdktf';
import type { Construct, Node } from 'constructs';
import { defaultBackend, type Backend } from '../config/backend';
import { UserError } from '../config/problems';
import { SEPARATE_STACKS } from '../constructs/core/context';
import { STEP_RECEIPT } from '../constructs/core/step-contract';
import { addStepReceipt } from '../constructs/core/step-receipt';
import { StateBackend } from './state-backend';
import { OLDEST_TERRAFORM } from './terraform-version';

export interface ClusterStackProps<Config> {
  /** Checked and with defaults, as the kind's `resolve` returns it. Not escaped. */
  readonly config: Config;
  /** Defaults to `state/<stack>.tfstate` in the project. */
  readonly backend?: Backend;
}

/** A stack with a state outside cdktf.out and readable addresses. */
export class ClusterStack extends TerraformStack {
  constructor(scope: Construct, id: string, backend: Backend = defaultBackend(id)) {
    super(scope, id);
    new StateBackend(this, backend);
    this.addOverride('terraform.required_version', `>= ${OLDEST_TERRAFORM}`);
  }

  override prepareStack(): void {
    if (!this.node.tryFindChild(STEP_RECEIPT)) addStepReceipt(this);
    // cdktf resolves every value an extra time here, only to find references between stacks.
    if (!this.node.tryGetContext(SEPARATE_STACKS)) super.prepareStack();
  }

  override toHclTerraform(): never {
    throw new UserError(
      "--hcl is refused: cdktf's HCL writer drops moved blocks and corrupts conditions and escaped text, which would disable the safety checks. The JSON output is already plain Terraform: run terraform in cdktf.out/stacks/<stack>.",
    );
  }

  /** The bindings pin the exact release that they were generated from. */
  protected allowProvider(name: string, constraint: string): void {
    this.addOverride(`terraform.required_providers.${name}.version`, constraint);
  }

  /** The construct IDs below the stack joined by "_", without cdktf's hash. */
  protected override allocateLogicalId(element: TerraformElement | Node): string {
    const node = element instanceof TerraformElement ? element.node : element;
    const below = node.scopes.slice(this.node.scopes.length);
    return below.map((scope) => scope.node.id).join('_');
  }
}
