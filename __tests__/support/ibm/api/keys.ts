import type { Cloud } from '../cloud/cloud';
import { errorList, route } from './router';

export const KEY_ENDPOINTS = { public: 'https://us-south.kms.cloud.ibm.com' };

/** Key Protect, as far as it tells which resources use which root key. */
export function keysApi(cloud: Cloud) {
  return route(cloud, errorList, {
    'GET /api/v2/keys/registrations': ({ request, query }) => ({
      resources: [...cloud.clusters, ...cloud.unseenClusters]
        .filter(({ kms }) => kms?.instanceId === request.headers['bluemix-instance'])
        .filter(({ crn }) => crn === (query.urlEncodedResourceCRNQuery ?? crn))
        .map(({ crn, kms }) => ({ resourceCrn: crn, keyId: kms!.keyId })),
    }),
  });
}
