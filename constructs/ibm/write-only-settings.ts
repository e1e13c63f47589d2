import type { ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import { hcl } from '../core/expression';
import { RecordedValue } from '../core/pin';
import { Step } from '../core/step';
import type { RunningCluster } from './running-cluster';
import type { EnableKmsInput } from './step-inputs';
import { ibmSteps } from './steps';

export interface WriteOnlySettingsProps {
  readonly cluster: RunningCluster;
  readonly kms?: EnableKmsInput['kms'];
  readonly outboundTrafficProtection: boolean;
  /** Left out, the console is not touched. */
  readonly console?: boolean;
  /** What the steps inside the cluster wait for. */
  readonly after: readonly ITerraformDependable[];
}

/**
 * Settings that the provider never reads back. It records them even when its call failed, and the
 * next deploy would then find nothing to do. A failed step, in contrast, runs again.
 */
export class WriteOnlySettings extends Construct {
  readonly done: readonly ITerraformDependable[];

  constructor(scope: Construct, id: string, props: WriteOnlySettingsProps) {
    super(scope, id);
    const { kms, outboundTrafficProtection, console: enabled } = props;
    const { target } = props.cluster;
    // `isNew` turns false after the first deploy, which must not show as a change.
    const lifecycle = { ignoreChanges: ['input'] };
    const now = hcl`plantimestamp()`;
    const created = new RecordedValue(this, 'first_deploy', {
      value: now,
      lifetime: target.clusterId,
    });
    const isNew = hcl`${created.recorded} == ${now}`;

    const done: ITerraformDependable[] = [
      new Step(this, 'outbound_protection', {
        step: ibmSteps['set-outbound-protection'],
        isObserved: true,
        input: { ...target, isNew, enabled: outboundTrafficProtection },
        triggers: [target.clusterId, outboundTrafficProtection],
        lifecycle,
      }),
    ];
    if (kms) {
      done.push(
        new Step(this, 'kms', {
          step: ibmSteps['enable-kms'],
          isObserved: true,
          input: { ...target, isNew, kms },
          triggers: [target.clusterId, kms],
          lifecycle,
        }),
      );
    }
    if (enabled !== undefined) {
      done.push(
        new Step(this, 'console', {
          step: ibmSteps['switch-console'],
          input: { ...target, enabled },
          triggers: [target.clusterId, enabled],
          dependsOn: props.after,
        }),
      );
    }
    this.done = done;
  }
}
