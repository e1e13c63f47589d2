import { ACCOUNT_ID } from './catalogue';
import { ApiError, type Attributes, type RecordRules } from './model';

export const POLICY = 'ibm_iam_authorization_policy';

/** IAM's name for each attribute of a policy's two sides, by the end of Terraform's name for it. */
export const POLICY_KEYS = {
  service_name: 'serviceName',
  service_account: 'accountId',
  resource_instance_id: 'serviceInstance',
  resource_type: 'resourceType',
  resource_group_id: 'resourceGroupId',
};

export function policyAttributes(policy: Attributes, side: 'source' | 'target') {
  return Object.entries(POLICY_KEYS).flatMap(([field, key]) => {
    const value = policy[`${side}_${field}`] || (key === 'accountId' && ACCOUNT_ID);
    return value ? { key, operator: 'stringEquals', value } : [];
  });
}

const partiesOf = (policy: Attributes) =>
  JSON.stringify([policyAttributes(policy, 'source'), policyAttributes(policy, 'target')]);

export const SERVICE_RULES: Record<string, RecordRules> = {
  ibm_resource_instance: {
    // Names need not be unique, so a second create makes a second instance.
    decide(cloud, { service, location }) {
      const guid = cloud.newId('00000000-0000-4000-8000-', 36);
      const crn = cloud.crn(`${service}`, `${location}`, guid);
      const common = { state: 'active', status: 'active', account_id: ACCOUNT_ID };
      return { ...common, id: crn, crn, guid, resource_group_id: cloud.groups[0]!.id };
    },
  },
  [POLICY]: {
    decide(cloud, given) {
      if (cloud.all(POLICY).some((policy) => partiesOf(policy) === partiesOf(given))) {
        throw new ApiError(409, 'policy_conflict_error', 'The policy already exists.');
      }
      const id = cloud.newId('00000000-0000-4000-9000-', 36);
      return { id, source_service_account: ACCOUNT_ID };
    },
  },
  ibm_cbr_rule: {
    decide: (cloud) => ({ id: cloud.newId('', 32), enforcement_mode: 'enabled' }),
  },
  ibm_container_ingress_instance: {
    decide(cloud, { cluster, instance_crn }) {
      cloud.cluster(`${cluster}`);
      const name = `secrets-${`${instance_crn}`.split(':')[7]}`;
      return { id: `${cluster}/${name}`, instance_name: name, status: 'created' };
    },
  },
};
