import type { ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import type { AzureUpiConfig } from '../../../config/azure-upi/schema';
import { condition, hcl, listOfMessages, type Expression } from '../../core/expression';
import { Observation, repairedWhen } from '../../core/observation';
import { Step, type Computable } from '../../core/step';
import { PlanWarning } from '../../core/warning';
import type { AccessInput } from '../access-inputs';
import type { StoreRef } from '../step-inputs';
import { azureReads, azureSteps } from '../steps';
import { wantedOf } from './parts';

export interface RunningClusterProps {
  readonly config: AzureUpiConfig;
  readonly store: StoreRef;
  /** Lets the read start before the store's resources are refreshed. */
  readonly plannedStore: StoreRef;
  /** Whether this deploy makes the cluster. */
  readonly isNew: Expression;
  readonly access: Computable<AccessInput>;
  /** Whether the file needs a gallery image that may have left the state. */
  readonly imageLeft: Expression;
  readonly after: readonly ITerraformDependable[];
}

/** Compares the installed cluster with the file in each plan, and brings it in line. */
export class RunningCluster extends Construct {
  readonly step: ITerraformDependable;
  /** With `imageLeft`, the IDs of what Azure has of the gallery image. */
  readonly image: Expression;

  constructor(
    scope: Construct,
    id: string,
    { config, store, plannedStore, isNew, access, imageLeft, after }: RunningClusterProps,
  ) {
    super(scope, id);
    const { installConfig, installConfigFile, pullSecretFile, credentialManifests } = config;
    const sources = { installConfig, installConfigFile, pullSecretFile, credentialManifests };
    const wanted = wantedOf(config, store.infraID);
    const input = { store, sources, wanted };
    const live = new Observation(this, 'live', {
      read: azureReads.running,
      input: { ...input, store: plannedStore, seeksImage: imageLeft },
    });
    this.image = live.seen('image');

    const [differences, refusals] = [live.seen('differences'), live.seen('refusals')];
    const isDue = hcl`${live.seen('isPending')} || length(${differences}) > 0`;
    const described = hcl`format("%s -> %s", one.cluster, one.file)`;
    const grouped = hcl`{ for one in ${differences} : one.field => ${described}... }`;
    const byField = hcl`{ for field, all in ${grouped} : field => join("; ", all) }`;
    this.step = new Step(this, 'step', {
      step: azureSteps['follow-file'],
      isObserved: true,
      input: { ...input, differences: byField, wasInstalled: live.seen('isInstalled'), access },
      triggers: {
        file: wanted,
        cluster: repairedWhen(isDue, 'follows the file'),
        differences: byField,
      },
      dependsOn: after,
      lifecycle: {
        // The differences are gone in the next plan, which must be empty.
        ignoreChanges: ['triggers_replace.differences'],
        precondition: [condition(hcl`length(${refusals}) == 0`, listOfMessages(refusals))],
      },
    });
    const warnings = live.seen('warnings');
    new PlanWarning(this, 'warning', {
      isFine: hcl`${isNew} ? true : length(${warnings}) == 0`,
      message: listOfMessages(warnings),
    });
  }
}
