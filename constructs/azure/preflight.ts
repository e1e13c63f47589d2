import type { ITerraformDependable } from 'cdktf';
import type { Construct } from 'constructs';
import { existingNetwork } from '../../config/azure-upi/network';
import type { AzureUpiConfig } from '../../config/azure-upi/schema';
import { CheckStep } from '../core/check-step';
import { hcl, quoted, type Expression } from '../core/expression';
import { Step } from '../core/step';
import { PLANNED_AT } from '../core/step-contract';
import { TerraformData } from '../core/terraform-data';
import { manifestSources } from './installation';
import { planCredentials, type CredentialsPlan } from './issuer';
import { hasNoNamesake } from './namesake';
import type { ClusterRef } from './step-inputs';
import { azureSteps } from './steps';

export interface PreflightProps extends Pick<ClusterRef, 'infraID' | 'subscriptionId'> {
  readonly config: AzureUpiConfig;
  /** Its ID is what this state marks its resources with. */
  readonly mark: TerraformData;
  readonly after: readonly ITerraformDependable[];
}

export interface Preflight {
  /** The cluster's resources must wait for both. */
  readonly results: readonly [check: ITerraformDependable, passed: TerraformData];
  /** Whether this plan begins the state. */
  readonly isFirstDeploy: Expression;
  /** Whether the state is as release 0.1.0 left it, so that this plan draws its mark. */
  readonly lacksMark: Expression;
  readonly credentials: CredentialsPlan;
}

/** Fetches the installer and judges the config. */
export function addPreflight(scope: Construct, props: PreflightProps): Preflight {
  const { config, infraID, subscriptionId, mark, after } = props;
  const sources = manifestSources(config);
  const download = new Step(scope, 'installer', {
    step: azureSteps['fetch-installer'],
    input: sources.installer,
  });
  // Release 0.1.0 did not stamp its steps, and this one is never replaced.
  const predatesMarks = hcl`!can(${download}.input[${quoted(PLANNED_AT)}])`;
  const credentials = planCredentials(scope, config.installConfig, props, predatesMarks);
  const check = new CheckStep(scope, 'preflight_check', {
    step: azureSteps.preflight,
    input: {
      ...sources,
      issuer: credentials.issuer?.url,
      claim: { mark: mark.id, address: mark.address, predatesMarks },
      bootstrap: { type: config.bootstrap.type },
      credentialsResourceGroupName: config.credentialsResourceGroupName,
      infraID,
      subscriptionId,
      existingNetwork: existingNetwork(config.installConfig.platform.azure),
      subnetSecurityGroup: config.subnetSecurityGroup,
      // Sorted, so that reordering the list checks nothing again.
      privateDnsLinks: config.privateDnsLinks.toSorted(),
    },
    dependsOn: [download, ...after],
  });
  const begun = hcl`try(${download}.input[${quoted(PLANNED_AT)}], "")`;
  const isFirstDeploy = hcl`(${begun} == plantimestamp())`;
  // States hold this address, so it stays as the mark of a passed check.
  const passed = new TerraformData(scope, 'preflight', {
    dependsOn: [check],
    lifecycle: {
      ignoreChanges: ['input', 'triggers_replace'],
      precondition: [hasNoNamesake(scope, { config, subscriptionId, isFirstDeploy })],
    },
  });
  const isNewReceipt = hcl`${download.receipt as TerraformData}.input == plantimestamp()`;
  const lacksMark = hcl`(${predatesMarks} && ${isNewReceipt})`;
  return { results: [check, passed], credentials, isFirstDeploy, lacksMark };
}
