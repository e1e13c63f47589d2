import type { TerraformStack } from 'cdktf';

/** What an older state may hold. Deleting an `ibm_resource_tag` would detach everyone's tags. */
const FORGOTTEN = [
  'ibm_resource_tag.access_tags_cluster',
  'ibm_resource_tag.access_tags_cos',
  'terraform_data.api_key',
];

/** Lets these leave the state without a change to the cloud. */
export function forgetOldResources(stack: TerraformStack): void {
  stack.addOverride(
    'removed',
    FORGOTTEN.map((from) => ({ from, lifecycle: { destroy: false } })),
  );
}
