import { TerraformResource, TerraformStack } from 'cdktf';
import { Construct } from 'constructs';
import { protectFromDestroy } from '../core/deletion-protection';
import { hcl, localValue, type Expression } from '../core/expression';
import { RecordedValue } from '../core/pin';
import { Step } from '../core/step';
import type { RunningCluster } from './running-cluster';
import { ibmSteps } from './steps';

/** In another account everything reads as gone: a deploy would build a twin, a destroy forget it all. */
export class AccountRecord extends Construct {
  readonly record: RecordedValue;

  constructor(scope: Construct, id: string, value: Expression) {
    super(scope, id);
    this.record = new RecordedValue(this, 'id', { value });
    this.record.refuseChange({
      complaint: (recorded) =>
        `This state belongs to the IBM Cloud account ${recorded}, but the API key is of ${value}.`,
      remedy: `Use a key of that account. If nothing of this state is in it, run: terraform state rm ${this.record.address}`,
      stopsDestroy: true,
      isFromCloud: true,
    });
  }
}

export interface PresenceProps {
  readonly isProtected: boolean;
  /** Whether IBM Cloud lists the cluster. */
  readonly isLiving: Expression;
}

/** Fails a plan that would create a protected cluster again, because it reads as missing. */
export class Presence extends Construct {
  /** Whether this is the first plan in which the state gets or has the cluster. */
  readonly isNew: Expression;

  constructor(
    scope: Construct,
    id: string,
    { target }: RunningCluster,
    { isProtected, isLiving }: PresenceProps,
  ) {
    super(scope, id);
    // A condition cannot ask whether the cluster's ID is unknown, but sees a record that starts afresh.
    const now = hcl`plantimestamp()`;
    const made = new RecordedValue(this, 'made', { value: now, lifetime: target.clusterId });
    this.isNew = hcl`(${made.recorded} == ${now})`;
    const recover = `run the command recover ${TerraformStack.of(this).node.id}`;
    const messages = localValue(this, 'messages', {
      living: `The cluster still runs, but this plan would create it anew. Try again; if that fails too, ${recover}.`,
      missing: `IBM Cloud does not show the cluster that this state made. If it still runs, check what the API key may see and try again; if that fails too, ${recover}. If it is gone, deletionProtection: false builds a new one.`,
    });
    new RecordedValue(this, 'required', {
      count: Number(isProtected),
      value: now,
      after: [made],
    }).refuseChange({
      accepts: (since) => hcl`${since} == ${now} || !${this.isNew}`,
      complaint: () => String(hcl`${isLiving} ? ${messages}.living : ${messages}.missing`),
      remedy: '',
    });
  }
}

/**
 * The provider deletes a cluster with the `forceDeleteStorage` that was last deployed. This stops
 * it if the file says otherwise. Add it after all other parts of the cluster.
 */
export class StorageChoice extends Construct {
  constructor(
    scope: Construct,
    id: string,
    cluster: RunningCluster,
    wanted: boolean,
    isProtected: boolean,
  ) {
    super(scope, id);
    const shared = {
      step: ibmSteps['check-storage-choice'],
      input: { deployed: hcl`${cluster.resource}.force_delete_storage == true` },
    };
    // Follows the cluster closely, so it keeps the volumes after a failed deploy too, and in a rebuild.
    new Step(this, 'last', {
      ...shared,
      triggers: cluster.target.clusterId,
      current: wanted ? undefined : { wanted },
    });
    // Stops a destroy before it has removed anything.
    const first = new Step(this, 'first', {
      ...shared,
      current: { wanted },
      dependsOn: scope.node.findAll().filter((part) => part instanceof TerraformResource),
    });
    protectFromDestroy(first, isProtected);
  }
}
