import { compareVersions, isOlderThan, parseVersion } from '../../../../config/ibm-roks/version';
import { UserError } from '../../../../config/problems';
import type { CheckUpgradeInput } from '../../../../constructs/ibm/step-inputs';
import { ClusterApi } from '../cluster-api';
import { findCluster } from '../find-cluster';
import { IbmSession } from '../session';

/** The provider forces an upgrade even if it leaves workers two minor versions behind. */
export async function run(input: CheckUpgradeInput): Promise<void> {
  const session = new IbmSession(input.region);
  const cluster = await findCluster(session, input.clusterName);
  const [master, wanted] = [cluster?.masterKubeVersion ?? '', input.version].map(parseVersion);
  if (!cluster || !master || !wanted || compareVersions(wanted, master) <= 0) return;

  const workers = await new ClusterApi({ ...input, clusterId: cluster.id }, session).workers();
  const behind = workers.filter(({ kubeVersion }) => isOlderThan(kubeVersion.actual, master));
  if (behind.length === 0) return;
  const pools = [...new Set(behind.map(({ poolName }) => poolName))].join(', ');
  throw new UserError(
    `openshiftVersion ${input.version} would leave the workers of ${pools} more than one minor version behind. First deploy ${master.major}.${master.minor} with updateWorkers: true.`,
  );
}
