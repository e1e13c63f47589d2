import type { Controller } from '..';
import {
  CLUSTER_VERSION,
  type ClusterVersion,
} from '../../../../scripts/openshift/cluster-version';

export const releaseOf = (version: string) => ({
  version,
  image: `quay.io/openshift-release-dev/ocp-release:${version}-x86_64`,
});

const entryFor = (version: string, state: string) => ({
  ...releaseOf(version),
  state,
  verified: true,
  startedTime: '2026-01-01T00:00:00Z',
  completionTime: '2026-01-01T01:00:00Z',
});

export function clusterVersionOperator(): Controller {
  return async (openshift) => {
    const { admin, version } = openshift;
    if ((await admin.get<ClusterVersion>(CLUSTER_VERSION))?.status) return;
    const { name, ...kind } = CLUSTER_VERSION;
    const spec = { clusterID: '12345678-1234-4234-8234-123456789abc' };
    await openshift.seed([{ ...kind, metadata: { name }, spec }]);
    const status = {
      desired: releaseOf(version),
      history: [entryFor(version, 'Completed')],
      availableUpdates: [],
      observedGeneration: 1,
      versionHash: '',
    };
    await admin.patch(CLUSTER_VERSION, { status }, 'status');
  };
}
