import { messageOf } from '../../../config/problems';
import type { ClusterTarget } from '../../../constructs/ibm/step-inputs';
import type { ClusterApi, PoolInfo } from './cluster-api';
import { logIn, type Kubernetes } from './kubernetes';
import { json, RequestError, unlessStatus } from './request';
import { waitFor } from './wait';

interface Node {
  readonly metadata: { readonly name: string };
  readonly spec?: { readonly unschedulable?: boolean };
}

interface Pod {
  readonly metadata: {
    readonly name: string;
    readonly namespace: string;
    readonly deletionTimestamp?: string;
    readonly ownerReferences?: readonly { readonly kind: string }[];
  };
  readonly status?: { readonly phase?: string };
}

const POOL_LABEL = 'ibm-cloud.kubernetes.io/worker-pool-id';

/** A pod on a dead worker never confirms that it has stopped. */
const OVERDUE_MS = 5 * 60_000;

/** Evicts the pods of these pools, as fast as their disruption budgets allow. */
export async function drain(
  api: ClusterApi,
  pools: readonly PoolInfo[],
  { endpointType, timeouts }: ClusterTarget,
): Promise<void> {
  if (pools.length === 0) return;
  const names = pools.map(({ poolName }) => poolName).join(', ');
  console.log(`Draining ${names}.`);
  const kubernetes = await logIn(api, endpointType);
  const nodes = await listAll<Node>(
    kubernetes,
    'nodes',
    'labelSelector',
    pools.map(({ id }) => `${POOL_LABEL}=${id}`),
  );
  const open = nodes.filter(({ spec }) => !spec?.unschedulable);
  const onNodes = nodes.map(({ metadata }) => `spec.nodeName=${metadata.name}`);
  try {
    // All at once, so that no pod moves to a worker that goes next.
    for (const node of open) await setCordon(kubernetes, node, true);
    await waitFor(`the pods of ${names} to leave`, timeouts.workers, async () => {
      const pods = (await listAll<Pod>(kubernetes, 'pods', 'fieldSelector', onNodes)).filter(
        mustLeave,
      );
      const obstacles: string[] = [];
      for (const pod of pods) obstacles.push(await evict(kubernetes, pod));
      return obstacles.slice(0, 3).join('\n');
    });
  } catch (error) {
    // The pools stay, and the move may be taken back.
    await Promise.allSettled(open.map((node) => setCordon(kubernetes, node, false)));
    throw error;
  }
}

async function listAll<Item>(
  kubernetes: Kubernetes,
  kind: string,
  parameter: string,
  selectors: readonly string[],
): Promise<Item[]> {
  const all: Item[] = [];
  for (const selector of selectors) {
    const path = `/api/v1/${kind}?${parameter}=${encodeURIComponent(selector)}`;
    all.push(...(await json<{ items: Item[] }>(kubernetes(path))).items);
  }
  return all;
}

function setCordon(
  kubernetes: Kubernetes,
  { metadata }: Node,
  unschedulable: boolean,
): Promise<unknown> {
  return unlessStatus(
    404,
    kubernetes(`/api/v1/nodes/${metadata.name}`, {
      method: 'PATCH',
      isIdempotent: true,
      headers: { 'content-type': 'application/merge-patch+json' },
      body: JSON.stringify({ spec: { unschedulable } }),
    }),
  );
}

/** The pods of a DaemonSet, and the static ones of a node, would only come back. */
function mustLeave({
  metadata: { ownerReferences = [], deletionTimestamp },
  status,
}: Pod): boolean {
  if (ownerReferences.some(({ kind }) => kind === 'DaemonSet' || kind === 'Node')) return false;
  if (deletionTimestamp && Date.now() > Date.parse(deletionTimestamp) + OVERDUE_MS) return false;
  return status?.phase !== 'Succeeded' && status?.phase !== 'Failed';
}

/** Tells why the pod is still there. */
async function evict(kubernetes: Kubernetes, { metadata }: Pod): Promise<string> {
  const { name, namespace, deletionTimestamp } = metadata;
  const stopping = `${namespace}/${name} is stopping`;
  if (deletionTimestamp) return stopping;
  try {
    const eviction = kubernetes(`/api/v1/namespaces/${namespace}/pods/${name}/eviction`, {
      method: 'POST',
      retries: 0,
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({
        apiVersion: 'policy/v1',
        kind: 'Eviction',
        metadata: { name, namespace },
      }),
    });
    await unlessStatus(404, eviction);
    return stopping;
  } catch (error) {
    if (!(error instanceof RequestError) || !error.isTransient) throw error;
    return error.status === 429
      ? `the disruption budget of ${namespace}/${name} allows no eviction`
      : messageOf(error);
  }
}
