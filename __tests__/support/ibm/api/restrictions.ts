import type { Cloud } from '../cloud/cloud';
import { createRecord, deleteRecord, recordOf, updateRecord } from '../cloud/records';
import { errorList, route } from './router';

const RULE = 'ibm_cbr_rule';

/** Context-based restrictions. A rule is kept as it was sent. */
export const restrictionsApi = (cloud: Cloud) =>
  route(cloud, errorList, {
    'POST /v1/rules': ({ json }) => createRecord(cloud, RULE, json()),
    'GET /v1/rules': ({ query }) => ({
      rules: cloud
        .all(RULE)
        .filter(({ resources }) =>
          JSON.stringify(resources).includes(query.service_instance ?? ''),
        ),
    }),
    'GET /v1/rules/*': ({ parts: [id] }) => recordOf(cloud, RULE, id!),
    'PUT /v1/rules/*': ({ parts: [id], json }) =>
      updateRecord(cloud, RULE, id!, { description: '', operations: null, ...json() }),
    'DELETE /v1/rules/*': ({ parts: [id] }) => deleteRecord(cloud, RULE, id!),
  });
