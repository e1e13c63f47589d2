import { compareVersions, isOlderThan, parseVersion } from '../../../../config/ibm-roks/version';
import { UserError } from '../../../../config/problems';
import type { CheckUpgradeInput } from '../../../../constructs/ibm/step-inputs';
import { ClusterApi, isOurs, type PoolInfo } from '../cluster-api';
import { findCluster } from '../find-cluster';
import { IbmSession } from '../session';
import { versionOf } from '../workers';

/** The provider forces an upgrade even if it leaves workers two minor versions behind. */
export async function run(input: CheckUpgradeInput): Promise<void> {
  const session = new IbmSession(input.region);
  const cluster = await findCluster(session, input.clusterName);
  const [master, wanted] = [cluster?.masterKubeVersion ?? '', input.version].map(parseVersion);
  if (!cluster || !master || !wanted || compareVersions(wanted, master) <= 0) return;

  const api = new ClusterApi({ ...input, clusterId: cluster.id }, session);
  const behind = (await api.workers()).filter((worker) => isOlderThan(versionOf(worker), master));
  if (behind.length === 0) return;
  const pools = (await api.pools()).filter((pool) =>
    behind.some(({ poolName }) => poolName === pool.poolName),
  );
  const namesOf = (some: PoolInfo[]): string => some.map(({ poolName }) => poolName).join(', ');
  const foreign = pools.filter((pool) => !isOurs(pool));
  const remedy =
    foreign.length > 0
      ? `Update the workers of ${namesOf(foreign)} yourself, since no deploy made them, and deploy again.`
      : `First deploy ${master.major}.${master.minor} with updateWorkers: true.`;
  throw new UserError(
    `openshiftVersion ${input.version} would leave the workers of ${namesOf(pools)} more than one minor version behind. ${remedy}`,
  );
}
