import { TerraformLocal, TerraformStack, type ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import { named } from './expressions';
import { literal } from './literal';
import { TerraformData } from './terraform-data';

export interface StateOwnerProps {
  readonly kind: string;
  /** Tells this cluster from others of its kind, such as `demo in us-south`. Not escaped. */
  readonly cluster: string;
  /** Until these exist, the stack that began the state may still correct the cluster's name. */
  readonly after: readonly ITerraformDependable[];
}

const COPIED = 'If the cluster file is a copy, give it a backend of its own.';

/** Refuses a state that another cluster began, as happens when a file is copied with its backend. */
export class StateOwner extends Construct {
  constructor(scope: Construct, id: string, props: StateOwnerProps) {
    super(scope, id);
    const owner = literal({
      stack: `${props.kind} ${TerraformStack.of(this).node.id}`,
      cluster: `${props.kind} ${props.cluster}`,
    });
    const now = named(this, 'current', owner);
    const same = (record: string, key: keyof typeof owner): string =>
      `${record}.input.${key} == ${now}.${key}`;

    const record = (
      name: string,
      isOurs: (self: string) => string,
      after: readonly ITerraformDependable[],
      remedy: string,
    ): void => {
      const message = (self: string): string =>
        `This state belongs to another cluster, \${${self}.input.cluster}. ${COPIED} ${remedy}`;
      const data = new TerraformData(this, name, {
        input: owner,
        dependsOn: after,
        lifecycle: {
          ignoreChanges: ['input'],
          postcondition: [{ condition: `\${${isOurs('self')}}`, errorMessage: message('self') }],
        },
      });
      // During a destroy a failed condition is only a warning, whereas a failed conversion stops it.
      const stop = `tobool(${isOurs(data.address)} ? "true" : "${message(data.address)}")`;
      new TerraformLocal(this, `${name}_check`, `\${${stop}}`);
    };
    record(
      'stack',
      (self) => `(${same(self, 'stack')} || ${same(self, 'cluster')})`,
      [],
      `If it is the same cluster, corrected during its first deploy and now in a renamed file, run: terraform state rm terraform_data.${id}_stack`,
    );
    record(
      'cluster',
      (self) => same(self, 'cluster'),
      props.after,
      'Otherwise restore the name: to change it, destroy the cluster first.',
    );
  }
}
