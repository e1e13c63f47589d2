import type { ClusterInfo } from './cluster-api';
import { json } from '../../support/request';
import type { IbmSession } from './session';

/** The clusters in VPCs of all regions, as far as the API key may see them. */
export async function vpcClusters(session: IbmSession): Promise<ClusterInfo[]> {
  const query = { provider: 'vpc-gen2' };
  return (
    (await json<ClusterInfo[] | null>(
      session.call('containers', '/v2/vpc/getClusters', { query }),
    )) ?? []
  );
}

/** A name is unique only within a region, and does not tell whose the cluster is. */
export async function findCluster(
  session: IbmSession,
  name: string,
): Promise<ClusterInfo | undefined> {
  const all = await vpcClusters(session);
  return all.find((cluster) => cluster.name === name && cluster.region === session.region);
}
