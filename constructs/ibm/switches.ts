import type { ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import { hcl, localValue, type Expression } from '../core/expression';
import { Observation, repairedWhen } from '../core/observation';
import { Step } from '../core/step';
import { ibmReads } from './reads';
import type { RunningCluster } from './running-cluster';
import { onceSaved } from './saved-state';
import type { EnableKmsInput } from './step-inputs';
import { ibmSteps } from './steps';

export interface SwitchesProps {
  readonly cluster: RunningCluster;
  readonly kms?: EnableKmsInput['kms'];
  readonly outboundTrafficProtection: boolean;
}

/** Settings that the provider never reads back, and records even when its call failed. */
export class Switches extends Construct {
  readonly done: ITerraformDependable[] = [];
  /** The key under the provider's names, unknown until it is in use. */
  readonly appliedKms?: Expression;
  private readonly cluster: RunningCluster;

  constructor(scope: Construct, id: string, props: SwitchesProps) {
    super(scope, id);
    const { cluster, kms, outboundTrafficProtection: enabled } = props;
    const { target } = cluster;
    this.cluster = cluster;
    const outbound = new Step(this, 'outbound_protection', {
      step: ibmSteps['set-outbound-protection'],
      isObserved: true,
      input: { ...target, enabled },
      triggers: [
        repairedWhen(hcl`${cluster.seen('isOutboundProtected')} == ${!enabled}`, target.clusterId),
        enabled,
      ],
    });
    this.done.push(outbound);
    if (!kms) return;

    const inUse = new Observation(this, 'key_in_use', {
      read: ibmReads.key,
      input: { region: target.region, clusterCrn: cluster.resource.crn, kms },
    });
    const differs = hcl`!${cluster.seen('isEncrypted')} || ${inUse.seen('isAnother')}`;
    // It needs its receipt too: a key service may not tell which key is in use.
    const encrypted = new Step(this, 'kms', {
      step: ibmSteps['enable-kms'],
      input: { ...target, kms },
      triggers: [repairedWhen(differs, target.clusterId), kms],
      dependsOn: onceSaved(this, 'kms_state_saved', [kms]),
    });
    this.done.push(encrypted);
    const key = localValue(this, 'kms_key', {
      instance_id: kms.instanceId,
      crk_id: kms.keyId,
      account_id: kms.accountId,
      private_endpoint: kms.privateEndpoint,
    });
    this.appliedKms = hcl`${localValue(this, 'kms_run', encrypted.id)} != "" ? ${key} : null`;
  }

  /** Only the cluster itself reports this one. */
  switchConsole(enabled: boolean, after: readonly ITerraformDependable[]): void {
    const { target } = this.cluster;
    this.done.push(
      new Step(this, 'console', {
        step: ibmSteps['switch-console'],
        input: { ...target, enabled },
        triggers: [target.clusterId, enabled],
        dependsOn: [...onceSaved(this, 'console_state_saved', [enabled]), ...after],
      }),
    );
  }
}
