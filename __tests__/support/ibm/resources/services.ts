import { storedResource } from './stored';
import { resourceTag } from './tags';

const instance = storedResource('ibm_resource_instance', {
  rules: {
    replaces: ['service', 'location', 'resource_group_id'],
    allowed: { service_endpoints: ['public', 'private', 'public-and-private'] },
    conflicts: { parameters: ['parameters_json'] },
  },
  unread: ['parameters', 'parameters_json'],
  deletesTags: true,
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
});

const ingressInstance = storedResource('ibm_container_ingress_instance', {
  rules: {
    replaces: ['cluster', 'instance_crn'],
    defaults: { is_default: false, secret_group_id: '' },
  },
});

export const SERVICES = {
  ibm_resource_instance: instance,
  ibm_iam_authorization_policy: authorization,
  ibm_cbr_rule: restriction,
  ibm_container_ingress_instance: ingressInstance,
  ibm_resource_tag: resourceTag,
};
