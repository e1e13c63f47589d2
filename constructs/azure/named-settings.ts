import type { TerraformResource } from 'cdktf';
import type { Construct } from 'constructs';
import { addressOf, Expression, hcl, localValue, quoted } from '../core/expression';
import { repairedWhen } from '../core/observation';
import { Step } from '../core/step';
import { TerraformData } from '../core/terraform-data';
import type { ClusterRef } from './step-inputs';
import { azureSteps } from './steps';

/**
 * Lets the provider create a resource but never update it, whatever attributes its release has.
 * For many of them it would stop a machine or delete an account.
 *
 * @param replacedWhen an edit of these values replaces it, which corrects an unfinished install
 */
export function neverUpdate(resource: TerraformResource, replacedWhen: unknown): void {
  const trigger = new TerraformData(resource, 'replacement', { triggers: replacedWhen });
  resource.lifecycle = {
    ...resource.lifecycle,
    ignoreChanges: 'all',
    replaceTriggeredBy: [...(resource.lifecycle?.replaceTriggeredBy ?? []), addressOf(trigger)],
  };
}

/** An attribute that a deploy may change in a resource that the provider never updates. */
export interface Setting {
  readonly attribute: string;
  readonly accepted: readonly (string | boolean)[];
  /** What Azure is sent otherwise. */
  readonly repair: Readonly<Record<string, string | boolean>>;
}

export interface NamedSettingsProps {
  readonly cluster: ClusterRef;
  readonly resource: TerraformResource;
  readonly settings: readonly Setting[];
  /** While it is true, the resource stays as it is. */
  readonly unless?: Expression;
  /** For when a policy overrules a repair. */
  readonly advice?: string;
}

/** Adds the step that repairs these settings, and sends Azure no others. */
export function keepSettings(scope: Construct, props: NamedSettingsProps): TerraformData {
  const { cluster, resource, settings, unless = false, advice } = props;
  const repairs = settings.map(({ attribute, accepted, repair }) => {
    const values = accepted.map((value) => (typeof value === 'string' ? quoted(value) : value));
    const wanted = new Expression(JSON.stringify(repair));
    return hcl`contains(${values}, one.${new Expression(attribute)}) ? {} : ${wanted}`;
  });
  const instances = resource.count ? hcl`${resource}` : hcl`[${resource}]`;
  const all = hcl`[for one in ${instances} : { id = one.id, properties = merge(${repairs}...) }]`;
  const due = localValue(
    scope,
    'settings_due',
    hcl`[for one in ${all} : one if length(one.properties) > 0 && !(${unless})]`,
  );
  return new Step(scope, 'settings', {
    step: azureSteps['write-settings'],
    isObserved: true,
    input: { cluster, resources: due, advice },
    triggers: { settings: repairedWhen(hcl`length(${due}) > 0`, 'as needed') },
  });
}
