import { isSameMinor, refusedUpgrade } from '../../config/upgrade-path';
import { UserError } from '../../config/problems';
import { waitFor } from '../support/wait';
import {
  CLUSTER_VERSION,
  isUpgrading,
  readClusterVersion,
  type ClusterVersion,
  type Release,
} from './cluster-version';
import type { Kubernetes } from './kubernetes';
import { conditionOf } from './objects';

const offerOf = ({ status }: ClusterVersion, target: string): Release | undefined =>
  status.availableUpdates?.find(({ version }) => version === target);

/** The message of a condition, if it has this status. */
function complaint(cluster: ClusterVersion, type: string, status: string): string | undefined {
  const condition = conditionOf(cluster, type);
  return condition?.status === status ? (condition.message ?? condition.reason ?? type) : undefined;
}

/** The channel that leads to a version, of the kind that the cluster is on. EUS has only even minors. */
function channelFor(
  { spec: { channel }, status }: ClusterVersion,
  target: string,
): string | undefined {
  const [, kind, ...current] = /^([a-z]+)-(\d+)\.(\d+)$/.exec(channel ?? '') ?? [];
  const [major = 0, minor = 0] = target.split('.').map(Number);
  const leadsThere = Number(current[0]) * 1000 + Number(current[1]) >= major * 1000 + minor;
  if (!kind || leadsThere || isSameMinor(status.desired.version, target)) return channel;
  return `${kind}-${major}.${kind === 'eus' ? minor + (minor % 2) : minor}`;
}

function notOffered(cluster: ClusterVersion, target: string): string {
  const { spec, status } = cluster;
  const risky = status.conditionalUpdates?.find(({ release }) => release.version === target);
  const offered = (status.availableUpdates ?? []).map(({ version }) => version).join(', ');
  const reason =
    risky?.conditions?.find(({ type }) => type === 'Recommended')?.message ??
    complaint(cluster, 'RetrievedUpdates', 'False') ??
    `Its channel ${spec.channel} offers ${offered || 'no update'}.`;
  return `openshiftVersion ${target} is not offered to this cluster, which runs ${status.desired.version}. ${reason}`;
}

/** Why the cluster cannot be taken to a version, as far as that shows without changing it. */
export function refusalOf(cluster: ClusterVersion, target: string): string | undefined {
  const { version } = cluster.status.desired;
  if (version === target) return undefined;
  const mayBeOffered =
    offerOf(cluster, target) ||
    isUpgrading(cluster) ||
    channelFor(cluster, target) !== cluster.spec.channel;
  return (
    refusedUpgrade(version, target) ?? (mayBeOffered ? undefined : notOffered(cluster, target))
  );
}

async function findOffer(
  kubernetes: Kubernetes,
  cluster: ClusterVersion,
  target: string,
): Promise<Release> {
  let offer = offerOf(cluster, target);
  const channel = channelFor(cluster, target);
  if (!offer && channel !== cluster.spec.channel) {
    console.log(`Moving to the channel ${channel}.`);
    await kubernetes.patch(CLUSTER_VERSION, { spec: { channel } });
    await waitFor(`the cluster to offer ${target}`, '3m', async () => {
      const now = await readClusterVersion(kubernetes);
      offer = offerOf(now, target);
      return offer ? undefined : notOffered(now, target);
    }).catch(async (error: unknown) => {
      await kubernetes.patch(CLUSTER_VERSION, { spec: { channel: cluster.spec.channel } });
      throw error;
    });
  }
  if (!offer) throw new UserError(notOffered(cluster, target));
  return offer;
}

const blocked = (target: string, reason: string): UserError =>
  new UserError(
    `The cluster blocks the upgrade to ${target}: ${reason}\nOnce that is put right, deploy again.`,
  );

function requireUnblocked(kubernetes: Kubernetes, target: string): Promise<void> {
  return waitFor(`the cluster to allow ${target}`, '5m', async () => {
    const cluster = await readClusterVersion(kubernetes);
    const isMinor = !isSameMinor(cluster.status.desired.version, target);
    const reason =
      complaint(cluster, 'Failing', 'True') ??
      (isMinor ? complaint(cluster, 'Upgradeable', 'False') : undefined);
    // The credential operator takes a moment to notice the annotation that has just been set.
    if (!reason || reason.includes('upgradeable-to')) return reason;
    throw blocked(target, reason);
  });
}

/** A request that stayed would start the upgrade unattended once its obstacle is gone. */
async function withdrawRequest(kubernetes: Kubernetes): Promise<void> {
  await kubernetes.patch(CLUSTER_VERSION, { spec: { desiredUpdate: null } });
}

function waitForVersion(kubernetes: Kubernetes, target: string): Promise<void> {
  return waitFor(`the upgrade to ${target}`, '6h', async () => {
    const cluster = await readClusterVersion(kubernetes);
    const { metadata, status } = cluster;
    if (status.desired.version === target) {
      if (!isUpgrading(cluster) && status.history?.[0]?.version === target) return undefined;
      // Operators often fail for a while during an upgrade, so that ends nothing.
      const news = [
        complaint(cluster, 'Progressing', 'True'),
        complaint(cluster, 'Failing', 'True'),
      ];
      return news.filter(Boolean).join('. ') || 'it has begun';
    }
    const refusal = complaint(cluster, 'ReleaseAccepted', 'False');
    const isAnswer = refusal?.includes(target) && status.observedGeneration === metadata.generation;
    if (refusal && isAnswer) {
      await withdrawRequest(kubernetes);
      throw blocked(target, refusal);
    }
    return refusal ?? 'the cluster is checking the release';
  });
}

/**
 * Takes the cluster to a version that it offers, and never forces it. An upgrade under way is waited for.
 * @param prepare runs once the version is known to be offered
 */
export async function upgrade(
  kubernetes: Kubernetes,
  target: string,
  prepare: () => Promise<void>,
): Promise<void> {
  let cluster = await readClusterVersion(kubernetes);
  if (isUpgrading(cluster)) {
    await waitForVersion(kubernetes, cluster.status.desired.version);
    cluster = await readClusterVersion(kubernetes);
  }
  const { version } = cluster.status.desired;
  if (version === target) {
    if (requestedInstead(cluster, target)) await withdrawRequest(kubernetes);
    return;
  }
  const { image } = await findOffer(kubernetes, cluster, target);
  await prepare();
  await requireUnblocked(kubernetes, target);
  console.log(`Upgrading from ${version} to ${target}.`);
  // A merge would keep these from an earlier request.
  const desiredUpdate = { version: target, image, force: false, architecture: null };
  await kubernetes.patch(CLUSTER_VERSION, { spec: { desiredUpdate } });
  await waitForVersion(kubernetes, target);
}

/** Another version that the cluster was asked for and has not begun with. */
export function requestedInstead({ spec }: ClusterVersion, target: string): string | undefined {
  const requested = spec.desiredUpdate?.version;
  return requested && requested !== target ? requested : undefined;
}
