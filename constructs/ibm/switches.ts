import type { ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import { Step } from '../core/step';
import { TerraformData } from '../core/terraform-data';
import type { RunningCluster } from './running-cluster';
import type { ConsoleInput, EnableKmsInput, OutboundProtectionInput } from './step-inputs';

export interface SwitchesProps {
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
export class Switches extends Construct {
  readonly done: readonly ITerraformDependable[];

  constructor(scope: Construct, id: string, props: SwitchesProps) {
    super(scope, id);
    const { kms, outboundTrafficProtection, console: enabled } = props;
    const { target } = props.cluster;
    const lifecycle = { ignoreChanges: ['input'] };
    const born = new TerraformData(this, 'first_deploy', {
      input: '${plantimestamp()}',
      triggers: target.clusterId,
      lifecycle,
    });
    const isNew = `\${${born.address}.input == plantimestamp()}` as unknown as boolean;

    const done: ITerraformDependable[] = [
      new Step<OutboundProtectionInput>(this, 'outbound_protection', {
        run: 'ibm/set-outbound-protection',
        input: { ...target, isNew, enabled: outboundTrafficProtection },
        triggers: [target.clusterId, outboundTrafficProtection],
        lifecycle,
      }),
    ];
    if (kms) {
      done.push(
        new Step<EnableKmsInput>(this, 'kms', {
          run: 'ibm/enable-kms',
          input: { ...target, isNew, kms },
          triggers: [target.clusterId, kms],
          lifecycle,
        }),
      );
    }
    if (enabled !== undefined) {
      done.push(
        new Step<ConsoleInput>(this, 'console', {
          run: 'ibm/switch-console',
          input: { ...target, enabled },
          triggers: [target.clusterId, enabled],
          dependsOn: props.after,
        }),
      );
    }
    this.done = done;
  }
}
