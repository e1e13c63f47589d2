import type { ClusterApi } from './cluster-api';
import { allClusters } from './find-cluster';
import { search } from './tags';

const CLUSTER_ID = /^[a-z0-9]{20}$/;

/**
 * Portworx is a service instance, and only its tags can tell on which cluster it runs. They are
 * optional, so an instance counts unless they name another cluster.
 */
export async function mayHavePortworx(api: ClusterApi): Promise<boolean> {
  const found = await search<{ tags?: string[] }>(api.session, 'service_name:portworx', 'tags');
  const instances = found.map(({ tags = [] }) => tags.map((tag) => tag.replace(/^.*:\s*/, '')));
  if (instances.length === 0) return false;
  const clusters = await allClusters(api.session);
  const namesOf = (isOwn: boolean): string[] =>
    clusters.filter(({ id }) => (id === api.id) === isOwn).map(({ name }) => name.toLowerCase());
  const [own, others] = [[api.id, ...namesOf(true)], namesOf(false)];
  return instances.some(
    (values) =>
      values.some((value) => own.includes(value)) ||
      !values.some((value) => others.includes(value) || CLUSTER_ID.test(value)),
  );
}
