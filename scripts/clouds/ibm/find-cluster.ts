import type { ClusterInfo } from './cluster-api';
import { json } from './request';
import type { IbmSession } from './session';

/** A name is unique only within a region. */
export async function findCluster(
  session: IbmSession,
  name: string,
): Promise<ClusterInfo | undefined> {
  const all = await json<ClusterInfo[]>(
    session.call('containers', '/v2/vpc/getClusters', { query: { provider: 'vpc-gen2' } }),
  );
  return all.find((cluster) => cluster.name === name && cluster.region === session.region);
}
