import { ACCOUNT_ID } from '../cloud/catalogue';
import { ApiError } from '../cloud/model';
import type { Context, Resource, ResourceData } from '../plugin/resource';
import { TAG } from './patterns';
import { storedResource } from './stored';

const instance = storedResource('ibm_resource_instance', {
  rules: {
    replaces: ['service', 'location', 'resource_group_id'],
    allowed: { service_endpoints: ['public', 'private', 'public-and-private'] },
    conflicts: { parameters: ['parameters_json'] },
  },
  unread: ['parameters', 'parameters_json'],
  // Names need not be unique, so a second create makes a second instance.
  decide(data, { cloud }) {
    const guid = cloud.newId('00000000-0000-4000-8000-', 36);
    const crn = cloud.crn(data.text('service'), data.text('location'), guid);
    const common = { state: 'active', status: 'active', account_id: ACCOUNT_ID };
    return { ...common, id: crn, crn, guid, resource_group_id: cloud.groups[0]!.id };
  },
});

const SOURCE = ['service_name', 'resource_instance_id', 'resource_group_id', 'resource_type'];
const SOURCE_FIELDS = [...SOURCE, 'service_account'].map((name) => `source_${name}`);
const TARGET_FIELDS = SOURCE.map((name) => `target_${name}`);

const authorization = storedResource('ibm_iam_authorization_policy', {
  rules: {
    replaces: [...SOURCE_FIELDS, ...TARGET_FIELDS, 'subject_attributes', 'resource_attributes'],
    defaults: { 'resource_attributes.operator': 'stringEquals' },
    keptBlocks: ['subject_attributes', 'resource_attributes'],
    conflicts: { subject_attributes: SOURCE_FIELDS, resource_attributes: TARGET_FIELDS },
    atLeastOne: [
      ['source_service_name', 'source_resource_group_id', 'subject_attributes'],
      ['target_service_name', 'target_resource_type', 'resource_attributes'],
    ],
  },
  decide(data, { cloud }) {
    const fields = [
      ...SOURCE_FIELDS,
      ...TARGET_FIELDS,
      'subject_attributes',
      'resource_attributes',
    ];
    const key = (values: Record<string, unknown>) =>
      JSON.stringify(fields.map((name) => values[name] || null));
    const own = key(data.given());
    if (cloud.all('ibm_iam_authorization_policy').some((policy) => key(policy) === own)) {
      throw new ApiError(409, 'policy_conflict_error', 'The policy already exists.');
    }
    return { id: cloud.newId('00000000-0000-4000-9000-', 36) };
  },
});

const HEADER_TEXT: [RegExp, number] = [/^[a-zA-Z0-9 ,\-_]+$/, 1024];

const restriction = storedResource('ibm_cbr_rule', {
  rules: {
    keptBlocks: ['operations'],
    allowed: { enforcement_mode: ['disabled', 'enabled', 'report'] },
    patterns: {
      description: [/^[\x20-\xFE]*$/, 300],
      transaction_id: HEADER_TEXT,
      x_correlation_id: HEADER_TEXT,
    },
  },
  decide: (_data, { cloud }) => ({ id: cloud.newId('', 32), enforcement_mode: 'enabled' }),
});

const ingressInstance = storedResource('ibm_container_ingress_instance', {
  rules: {
    replaces: ['cluster', 'instance_crn'],
    defaults: { is_default: false, secret_group_id: '' },
  },
  decide(data, { cloud }) {
    cloud.cluster(data.text('cluster'));
    const name = `secrets-${data.text('instance_crn').split(':')[7]}`;
    return { id: `${data.text('cluster')}/${name}`, instance_name: name, status: 'created' };
  },
});

const kindOf = (data: ResourceData) => (data.text('tag_type') === 'access' ? 'access' : 'user');

/** Takes on every tag of its kind on the resource, whoever attached it. */
async function readTags(data: ResourceData, { cloud }: Context) {
  data.set({ resource_id: data.id, resource_type: '', tags: cloud.tagsOf(data.id)[kindOf(data)] });
}

const resourceTag: Resource = {
  rules: {
    appliedOnce: ['replace'],
    defaults: { replace: false },
    allowed: { tag_type: ['service', 'access', 'user'] },
    patterns: { tags: TAG, resource_id: [/^crn:v1(:[^:]*){8}$|^[0-9]+$/, 1024] },
  },
  read: readTags,
  async create(data, context) {
    await context.cloud.retag(data.text('resource_id'), kindOf(data), [], data.list('tags'));
    data.set({ id: data.text('resource_id') });
    await readTags(data, context);
  },
  // It stays with the resource that it was created for, and does nothing for an empty list.
  async update(data, context) {
    if (data.list('tags').length > 0) {
      await context.cloud.retag(data.id, kindOf(data), data.oldList('tags'), data.list('tags'));
    }
    await readTags(data, context);
  },
  delete: (data, { cloud }) => cloud.retag(data.id, kindOf(data), data.list('tags'), []),
};

export const SERVICES = {
  ibm_resource_instance: instance,
  ibm_iam_authorization_policy: authorization,
  ibm_cbr_rule: restriction,
  ibm_container_ingress_instance: ingressInstance,
  ibm_resource_tag: resourceTag,
};
