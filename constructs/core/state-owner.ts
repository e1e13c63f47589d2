import { TerraformStack, type ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import { hcl, localValue, type Expression } from './expression';
import { literal } from './literal';
import { pinAttribute, RecordedValue } from './pin';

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
    const value = literal({
      stack: `${props.kind} ${TerraformStack.of(this).node.id}`,
      cluster: `${props.kind} ${props.cluster}`,
    });
    const now = localValue(this, 'current', value);
    const complaint = (cluster: Expression): string =>
      `This state belongs to another cluster, ${cluster}.`;

    // Written first, so it lets through both a corrected name and a renamed file.
    const begun = new RecordedValue(this, 'stack', { value });
    pinAttribute(begun, 'input', {
      stopsDestroy: true,
      wanted: now,
      accepts: (owner) =>
        hcl`(${owner}.stack == ${now}.stack || ${owner}.cluster == ${now}.cluster)`,
      complaint: (owner) => complaint(hcl`${owner}.cluster`),
      remedy: `${COPIED} If it is the same cluster, corrected during its first deploy and now in a renamed file, run: terraform state rm ${begun.address}`,
    });
    pinAttribute(new RecordedValue(this, 'cluster', { value, after: props.after }), 'input', {
      stopsDestroy: true,
      wanted: hcl`${now}.cluster`,
      key: 'cluster',
      complaint,
      remedy: `${COPIED} Otherwise restore its name and place: others take a new cluster, from a new file.`,
    });
  }
}
