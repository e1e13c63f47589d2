import type { RevokeInput } from '../../../../constructs/ibm/step-inputs';
import { findAuthorization, OUR_DESCRIPTION } from '../authorizations';
import { ClusterApi, type ClusterInfo } from '../cluster-api';
import { vpcClusters } from '../find-cluster';
import { json, unlessStatus } from '../../../support/request';
import { registrations } from '../root-key';
import { IbmSession } from '../session';

/** Deletes an authorization that a deploy made, once no cluster can need it. */
export async function run({
  region,
  source,
  service,
  instanceId,
  since,
}: RevokeInput): Promise<void> {
  const session = new IbmSession(region);
  const target = { serviceName: service, serviceInstance: instanceId };
  const policy = await findAuthorization(session, { serviceName: source }, target);
  if (!policy) return;
  const isOurs = policy.description
    ? policy.description.startsWith(OUR_DESCRIPTION)
    : since !== undefined && Date.parse(policy.created_at) >= Date.parse(since);
  if (!isOurs) return;

  const classic = await json<ClusterInfo[] | null>(
    session.call('containers', '/v2/classic/getClusters'),
  );
  for (const cluster of [...(await vpcClusters(session)), ...(classic ?? [])]) {
    if (!(await unlessStatus(404, mayUse(session, cluster, instanceId)))) continue;
    console.log(`The authorization ${policy.id} stays: the cluster ${cluster.name} may use it.`);
    return;
  }
  // The key service also knows the clusters and volumes that this API key may not see.
  const user = (await registrations(session, instanceId)).find(({ resourceCrn }) =>
    ['containers-kubernetes', 'is'].includes(resourceCrn.split(':')[4] ?? ''),
  );
  if (user) {
    console.log(`The authorization ${policy.id} stays: ${user.resourceCrn} uses a key.`);
    return;
  }
  await unlessStatus(404, session.call('iam', `/v1/policies/${policy.id}`, { method: 'DELETE' }));
}

/** IBM Cloud names the instance of a boot key, but not that of the key for a cluster's secrets. */
async function mayUse(
  session: IbmSession,
  { id: clusterId, region, resourceGroup: resourceGroupId, state, vpcs }: ClusterInfo,
  instanceId: string,
): Promise<boolean> {
  if (state === 'deleted') return false;
  const api = new ClusterApi({ clusterId, region, resourceGroupId }, session);
  if ((await api.cluster()).features?.keyProtectEnabled) return true;
  const pools = vpcs?.length ? await api.pools() : [];
  return pools.some((pool) => pool.workerVolumeEncryption?.kmsInstanceID === instanceId);
}
