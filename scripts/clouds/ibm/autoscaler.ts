import { AUTOSCALER_POOLS_KEY } from '../../../config/ibm-roks/addons';
import { UserError } from '../../../config/problems';
import type { AutoscalerInput, ClusterTarget } from '../../../constructs/ibm/step-inputs';
import type { KubeObject } from '../../openshift/objects';
import { isOurs, type ClusterApi, type PoolInfo } from './cluster-api';
import { logIn } from './kubernetes';
import { waitFor } from '../../support/wait';
import { describeUnready, membersOf } from './workers';

const METADATA = { name: 'iks-ca-configmap', namespace: 'kube-system' };
const CONFIG_MAP = { apiVersion: 'v1', kind: 'ConfigMap' };

/** Writes our pools and settings. Entries for pools that were made by hand stay. */
export async function writeAutoscalerConfig(
  api: ClusterApi,
  input: AutoscalerInput,
): Promise<void> {
  const kubernetes = await logIn(api, input.endpointType);
  let current: { data?: Record<string, string> } | undefined;
  await waitFor("the autoscaler's ConfigMap", input.timeouts.checks, async () => {
    current = await kubernetes.get<typeof current>({ ...CONFIG_MAP, ...METADATA });
    return current ? undefined : `the add-on has not created ${METADATA.name} yet`;
  });

  const foreign = (await api.pools())
    .filter((pool) => !isOurs(pool) && !input.pools.some(({ name }) => name === pool.poolName))
    .flatMap(({ id, poolName }) => [id, poolName]);
  const kept = foreign.length > 0 ? entriesOf(current?.data?.[AUTOSCALER_POOLS_KEY]) : [];
  const entries = [
    ...input.pools.map((pool) => ({ ...pool, enabled: true })),
    ...kept.filter(({ name }) => foreign.includes(name)),
  ];
  const data = { ...input.settings, [AUTOSCALER_POOLS_KEY]: JSON.stringify(entries) };
  // A server-side apply also takes back the keys that an earlier deploy wrote.
  await kubernetes.apply({ ...CONFIG_MAP, metadata: METADATA, data });
}

/** IBM Cloud resizes no autoscaled pool. After a kill, the next plan sees the pool's switch off. */
export async function whileNotAutoscaled(
  api: ClusterApi,
  { id, poolName, autoscaleEnabled }: PoolInfo,
  { endpointType, timeouts }: ClusterTarget,
  work: () => Promise<void>,
): Promise<void> {
  if (!autoscaleEnabled) return work();
  const kubernetes = await logIn(api, endpointType);
  const ref = { ...CONFIG_MAP, ...METADATA };
  const current = await kubernetes.get<{ data?: Record<string, string> }>(ref);
  const entries = entriesOf(current?.data?.[AUTOSCALER_POOLS_KEY]);
  const setAutoscaled = async (isOn: boolean): Promise<void> => {
    const listed = entries.filter(({ name }) => isOn || (name !== id && name !== poolName));
    await kubernetes.patch(ref, { data: { [AUTOSCALER_POOLS_KEY]: JSON.stringify(listed) } });
    await waitFor('the autoscaler to follow its ConfigMap', timeouts.checks, async () => {
      const pool = (await api.pools()).find((one) => one.id === id);
      return !!pool?.autoscaleEnabled === isOn ? undefined : poolName;
    });
  };
  console.log(`Pausing the autoscaling of ${poolName}.`);
  try {
    await setAutoscaled(false);
    await work();
  } catch (error) {
    await Promise.allSettled([setAutoscaled(true)]);
    throw error;
  }
  await setAutoscaled(true);
}

/**
 * Keeps on record the size at which an update of an autoscaled pool began, until `work` is done. A
 * retry would otherwise take the spare workers for the autoscaler's, and order more.
 */
export async function withFirstSize(
  api: ClusterApi,
  pool: PoolInfo,
  { endpointType, fullest, outdated }: { endpointType: string; fullest: number; outdated: number },
  work: (size: number) => Promise<void>,
): Promise<void> {
  const kubernetes = await logIn(api, endpointType);
  const [ref, key] = [{ ...CONFIG_MAP, ...METADATA }, `openshift-cdktf/size-${pool.id}`];
  const record = (value: string | null): Promise<unknown> =>
    kubernetes.patch(ref, { metadata: { annotations: { [key]: value } } });
  const first = Number((await kubernetes.get<KubeObject>(ref))?.metadata.annotations?.[key]);
  const size = fullest === first + 1 ? Math.max(first, outdated) : fullest;
  await record(String(size));
  await work(size);
  await record(null);
}

/**
 * The autoscaler removes workers that never join. Their pool would then pass for ready, and the
 * pool or zone that it replaces would go. So it learns of workers only once they are healthy.
 */
export function waitForHandover(
  api: ClusterApi,
  isHandedOver: (pool: PoolInfo) => boolean,
  timeout: string,
): Promise<void> {
  return waitFor('the workers of the autoscaled pools', timeout, async () => {
    const [pools, workers] = await Promise.all([api.pools(), api.workers()]);
    const names = pools.filter(isHandedOver).map(({ poolName }) => poolName);
    return describeUnready(names.flatMap((name) => membersOf(name, workers)));
  });
}

function entriesOf(text = '[]'): { name: string }[] {
  try {
    return [...(JSON.parse(text) as { name: string }[])];
  } catch {
    throw new UserError(
      `${AUTOSCALER_POOLS_KEY} in ${METADATA.name} is not a JSON list. Repair it and deploy again.`,
    );
  }
}
