import type { OpenShift } from '..';
import { compareReleases, isSameMinor } from '../../../../config/upgrade-path';
import {
  CLUSTER_VERSION,
  type ClusterVersion,
} from '../../../../scripts/openshift/cluster-version';
import { condition } from '../conditions';

const UPGRADE_ROUNDS = 2;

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

/** The Cluster Version Operator, and the update service behind it. */
export class Updates {
  /** The releases in each channel. */
  channels: Record<string, string[]> = {};
  /** Why no minor upgrade may begin. */
  notUpgradeable?: string;
  /** Why a requested release is not accepted. */
  rejection?: string;
  /** Why an upgrade that has begun gets no further. */
  failure?: string;
  /** The newest first. Only the first may be unfinished. */
  readonly history: string[] = [];
  private roundsLeft = 0;
  private reported = '';

  readonly reconcile = async (openshift: OpenShift) => {
    const { admin, version } = openshift;
    if (this.history.length === 0) {
      this.history.push(version);
      const { name, ...kind } = CLUSTER_VERSION;
      const spec = {
        clusterID: '12345678-1234-4234-8234-123456789abc',
        channel: `stable-${version.replace(/\.\d+$/, '')}`,
      };
      await openshift.seed([{ ...kind, metadata: { name }, spec }]);
    }
    const { spec, metadata } = (await admin.get<ClusterVersion>(CLUSTER_VERSION))!;
    const requested = spec.desiredUpdate?.version;
    let refusal: string | undefined;
    if (this.roundsLeft > 0) this.roundsLeft -= this.failure ? 0 : 1;
    else if (requested && requested !== this.history[0]) {
      const reason =
        this.rejection ??
        (isSameMinor(requested, this.history[0]!) ? undefined : this.notUpgradeable);
      if (reason)
        refusal = `Preconditions failed for payload loaded version="${requested}": ${reason}`;
      else {
        this.history.unshift(requested);
        this.roundsLeft = UPGRADE_ROUNDS;
      }
    }

    const [current = ''] = this.history;
    const isUpgrading = this.roundsLeft > 0;
    const offered = (this.channels[spec.channel ?? ''] ?? []).filter(
      (one) => compareReleases(one, current) > 0,
    );
    const status = {
      desired: releaseOf(current),
      history: this.history.map((one, age) =>
        entryFor(one, age === 0 && isUpgrading ? 'Partial' : 'Completed'),
      ),
      availableUpdates: offered.map(releaseOf),
      observedGeneration: metadata.generation,
      versionHash: '',
      conditions: [
        condition('ReleaseAccepted', !refusal, refusal),
        condition('Upgradeable', !this.notUpgradeable, this.notUpgradeable),
        condition('Failing', isUpgrading && Boolean(this.failure), this.failure),
        condition(
          'Progressing',
          isUpgrading,
          `Working towards ${current}: ${900 - 400 * this.roundsLeft} of 900 done`,
        ),
      ],
    };
    if (JSON.stringify(status) !== this.reported)
      await admin.patch(CLUSTER_VERSION, { status }, 'status');
    this.reported = JSON.stringify(status);
  };
}
