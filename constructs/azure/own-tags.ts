import type { TerraformResource } from 'cdktf';
import type { Construct } from 'constructs';
import { hcl, localValue, type Expression } from '../core/expression';
import { repairedWhen } from '../core/observation';
import { Step } from '../core/step';
import type { TerraformData } from '../core/terraform-data';
import { resourcesIn } from './infrastructure';
import type { ClusterRef } from './step-inputs';
import { azureSteps } from './steps';

type Tagged = TerraformResource & { readonly tagsInput: Record<string, string> };

const isTagged = (resource: TerraformResource): resource is Tagged =>
  (resource as Partial<Tagged>).tagsInput !== undefined;

/** An attribute of each, whether or not its block has a count. */
const ofAll = (resources: readonly Tagged[], attribute: Expression): Expression =>
  hcl`flatten(${resources.map((one) => (one.count ? hcl`${one}[*].${attribute}` : hcl`${one}.${attribute}`))})`;

/** Azure ignores the case of a tag's key. */
const pairsOf = (tags: Expression): Expression =>
  hcl`[for key, value in coalesce(${tags}, {}) : format("%s=%s", lower(key), value)]`;

/**
 * The provider would strip the tags that a policy or a person adds. So it only tags what it
 * creates, and from then on a step keeps this cluster's own tags in line with the file.
 */
export function keepOwnTags(scope: Construct, cluster: ClusterRef): TerraformData {
  const alike = new Map<string, Tagged[]>();
  for (const resource of resourcesIn(scope).filter(isTagged)) {
    const { ignoreChanges = [] } = resource.lifecycle ?? {};
    resource.lifecycle = {
      ...resource.lifecycle,
      ignoreChanges: ignoreChanges === 'all' ? 'all' : [...ignoreChanges, 'tags'],
    };
    const key = JSON.stringify(resource.tagsInput);
    alike.set(key, [...(alike.get(key) ?? []), resource]);
  }

  const sets = [...alike.values()].map((resources, position) => {
    const tags = localValue(scope, `own_tags_${position}`, resources[0]?.tagsInput);
    // An ignored attribute shows what the provider has just read from Azure.
    const live = ofAll(resources, hcl`tags`);
    const lacking = hcl`setsubtract(${pairsOf(tags)}, ${pairsOf(hcl`live`)})`;
    const differs = hcl`anytrue([for live in ${live} : length(${lacking}) > 0])`;
    return { tags, differs, ids: ofAll(resources, hcl`id`) };
  });
  const differs = hcl`anytrue(${sets.map((set) => set.differs)})`;
  const wanted = hcl`sha256(jsonencode(${sets.map(({ tags }) => tags)}))`;
  return new Step(scope, 'own_tags', {
    step: azureSteps['write-own-tags'],
    isObserved: true,
    input: { cluster, sets: sets.map(({ tags, ids }) => ({ tags, ids })) },
    triggers: { tags: repairedWhen(differs, wanted) },
  });
}
