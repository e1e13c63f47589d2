import { TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import type { AzureUpiConfig } from '../../config/azure-upi/schema';
import { condition, hcl, localValue, type Condition, type Expression } from '../core/expression';
import { lostStateMessage } from '../core/lost-state';
import { Observation } from '../core/observation';
import { namesakeReads } from './namesake-read';

export interface NamesakeProps {
  readonly config: AzureUpiConfig;
  readonly subscriptionId: string;
  readonly isFirstDeploy: Expression;
}

/** Fails the plan that begins a state, if Azure has the file's cluster already. */
export function hasNoNamesake(scope: Construct, props: NamesakeProps): Condition {
  const { config, subscriptionId, isFirstDeploy } = props;
  const { metadata, baseDomain, platform } = config.installConfig;
  const { cloudName, region, resourceGroupName } = platform.azure;
  const { infraID } = config;
  const sought = { name: metadata.name, baseDomain, region, resourceGroupName, infraID };
  const look = new Observation(scope, 'namesake', {
    read: namesakeReads.namesake,
    input: { cloudName, subscriptionId, sought },
    onlyIf: isFirstDeploy,
  });
  const found = localValue(scope, 'namesake_found', hcl`try(${look.seen('found')}, "")`);
  const stack = TerraformStack.of(scope).node.id;
  return condition(hcl`${found} == ""`, lostStateMessage(String(found), stack));
}
