import { compareReleases } from '../../../../config/upgrade-path';
import type { WantedVersion } from '../../../../constructs/azure/running/version';
import {
  isUpgrading,
  readClusterVersion,
  runningVersion,
} from '../../../openshift/cluster-version';
import { waitForRollout } from '../../../openshift/rollout';
import { refusalOf, requestedInstead, upgrade } from '../../../openshift/upgrade';
import { beforeUpgrade } from './before-upgrade';
import type { Part } from './part';

const field = 'openshiftVersion';

export const version: Part<WantedVersion> = {
  fields: ({ openshiftVersion }) => ({ [field]: openshiftVersion }),

  async inCluster({ kubernetes }, { openshiftVersion: file }) {
    const live = await readClusterVersion(kubernetes);
    const { version: cluster } = live.status.desired;
    if (cluster !== file) {
      // Nobody downgrades by hand, so a higher version in the file is an edit.
      return [
        {
          field,
          file,
          cluster,
          refusal: refusalOf(live, file),
          isEdit: compareReleases(file, cluster) > 0,
        },
      ];
    }
    if (isUpgrading(live))
      return [{ field, file, cluster: `upgrading from ${runningVersion(live)}`, isEdit: true }];
    const requested = requestedInstead(live, file);
    return requested
      ? [{ field, file, cluster: `asked for ${requested}`, line: `${field}: ${requested}` }]
      : [];
  },

  async apply(cluster, { openshiftVersion }) {
    await upgrade(cluster.kubernetes, openshiftVersion, () =>
      beforeUpgrade(cluster, openshiftVersion),
    );
    // The cluster calls an upgrade complete before its workers have followed.
    await waitForRollout(cluster.kubernetes);
    console.log(`The cluster runs ${openshiftVersion}.`);
  },
};
