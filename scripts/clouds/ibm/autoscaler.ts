import { AUTOSCALER_POOLS_KEY } from '../../../config/ibm-roks/addons';
import { UserError } from '../../../config/problems';
import type { AutoscalerInput } from '../../../constructs/ibm/step-inputs';
import { isOurs, type ClusterApi } from './cluster-api';
import { logIn } from './kubernetes';
import { waitFor } from '../../support/wait';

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

function entriesOf(text = '[]'): { name: string }[] {
  try {
    return [...(JSON.parse(text) as { name: string }[])];
  } catch {
    throw new UserError(
      `${AUTOSCALER_POOLS_KEY} in ${METADATA.name} is not a JSON list. Repair it and deploy again.`,
    );
  }
}
