import { canonicalJson } from '../../../config/fields';
import type { IbmSession } from './session';

interface Side {
  readonly attributes: readonly { readonly key: string; readonly value: unknown }[];
}

interface Policy {
  readonly id: string;
  readonly description?: string;
  readonly subject: Side;
  readonly resource: Side;
}

/**
 * The policy that a planned `ibm_iam_authorization_policy` would create, if this stack already did.
 * Several clusters may want the same one, so it must name our cluster or carry our description.
 */
export async function findAuthorization(
  session: IbmSession,
  values: Partial<Record<string, string>>,
): Promise<Policy | undefined> {
  const { description, source_resource_instance_id: cluster } = values;
  if (!description && !cluster) return undefined;
  const accountId = await session.accountId();
  const matches = ({ attributes }: Side, party: 'source' | 'target'): boolean =>
    canonicalJson(Object.fromEntries(attributes.map(({ key, value }) => [key, value]))) ===
    canonicalJson({
      accountId,
      serviceName: values[`${party}_service_name`],
      serviceInstance: values[`${party}_resource_instance_id`] || undefined,
    });
  const query = { account_id: accountId, type: 'authorization', state: 'active' };
  const policies = await session.list<Policy>('iam', '/v2/policies', 'policies', query);
  return policies.find(
    (policy) =>
      matches(policy.subject, 'source') &&
      matches(policy.resource, 'target') &&
      (cluster || policy.description === description),
  );
}
