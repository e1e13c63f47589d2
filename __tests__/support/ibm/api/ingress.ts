import type { Cloud } from '../cloud/cloud';
import type { Attributes } from '../cloud/model';
import { createRecord, deleteRecord, recordOf, updateRecord } from '../cloud/records';
import type { Routes } from './router';

const INSTANCE = 'ibm_container_ingress_instance';

const idOf = ({ cluster, name }: Attributes) => `${cluster}/${name}`;

const settingsOf = ({ isDefault, secretGroupID }: Attributes) => ({
  is_default: isDefault,
  secret_group_id: secretGroupID,
});

const view = (instance: Attributes) => ({
  cluster: instance.cluster,
  name: instance.instance_name,
  crn: instance.instance_crn,
  isDefault: instance.is_default,
  secretGroupID: instance.secret_group_id,
  status: instance.status,
});

/** The Secrets Manager instances that are registered with a cluster. */
export const ingressRoutes = (cloud: Cloud): Routes => ({
  async 'POST /ingress/v2/secret/registerInstance'({ json }) {
    const given = { cluster: json().cluster, instance_crn: json().crn, ...settingsOf(json()) };
    return view(await createRecord(cloud, INSTANCE, given));
  },
  'GET /ingress/v2/secret/getInstance': ({ query }) => view(recordOf(cloud, INSTANCE, idOf(query))),
  'GET /ingress/v2/secret/getInstances'({ query }) {
    const { name } = cloud.cluster(query.cluster);
    return cloud
      .all(INSTANCE)
      .filter(({ cluster }) => cluster === name)
      .map(view);
  },
  'POST /ingress/v2/secret/updateInstance': ({ json }) =>
    updateRecord(cloud, INSTANCE, idOf(json()), settingsOf(json())),
  'POST /ingress/v2/secret/unregisterInstance': ({ json }) =>
    deleteRecord(cloud, INSTANCE, idOf(json())),
});
