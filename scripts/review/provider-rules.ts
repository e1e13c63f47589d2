import { allClouds } from '../kinds';
import type { CloudReview } from './cloud-review';

/** What a provider does when an attribute is edited. */
export type Effect = 'none' | 'update' | 'replace';

const CLOUDLESS: CloudReview['providerRules'] = {
  terraform_data: { replacing: ['triggers_replace'] },
  time_sleep: { replacing: ['triggers'] },
};

export const PROVIDER_RULES = allClouds().reduce(
  (rules, cloud) => ({ ...rules, ...cloud.review().providerRules }),
  CLOUDLESS,
);

export function effectOf(type: string, attribute: string): Effect {
  if (attribute === 'count' || attribute === 'for_each') return 'replace';
  if (attribute === 'tags' || attribute === 'timeouts') return 'update';
  const { replacing, updated = [], ignored = [] } = PROVIDER_RULES[type] ?? {};
  if (ignored.includes(attribute)) return 'none';
  const replaces = replacing ? replacing.includes(attribute) : !updated.includes(attribute);
  return replaces ? 'replace' : 'update';
}
