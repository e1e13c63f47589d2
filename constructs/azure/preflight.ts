import type { ITerraformDependable } from 'cdktf';
import type { Construct } from 'constructs';
import { existingNetwork } from '../../config/azure-upi/network';
import type { AzureUpiConfig } from '../../config/azure-upi/schema';
import { CheckStep } from '../core/check-step';
import { Step } from '../core/step';
import { TerraformData } from '../core/terraform-data';
import { manifestSources } from './installation';
import type { ClusterRef } from './step-inputs';
import { azureSteps } from './steps';

export interface PreflightProps extends Pick<ClusterRef, 'infraID' | 'subscriptionId'> {
  readonly config: AzureUpiConfig;
  readonly after: readonly ITerraformDependable[];
}

/** Fetches the installer and judges the config. Returns what the cluster's resources must wait for. */
export function addPreflight(scope: Construct, props: PreflightProps): ITerraformDependable[] {
  const { config, infraID, subscriptionId, after } = props;
  const sources = manifestSources(config, infraID);
  const download = new Step(scope, 'installer', {
    step: azureSteps['fetch-installer'],
    input: sources.installer,
  });
  const check = new CheckStep(scope, 'preflight_check', {
    step: azureSteps.preflight,
    input: {
      ...sources,
      bootstrap: { type: config.bootstrap.type },
      infraID,
      subscriptionId,
      existingNetwork: existingNetwork(config.installConfig.platform.azure),
      subnetSecurityGroup: config.subnetSecurityGroup,
    },
    dependsOn: [download, ...after],
  });
  // States hold this address, so it stays as the mark of a passed check.
  const passed = new TerraformData(scope, 'preflight', {
    dependsOn: [check],
    lifecycle: { ignoreChanges: ['input', 'triggers_replace'] },
  });
  return [check, passed];
}
