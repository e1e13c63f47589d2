import type { SetLabelsInput } from '../../../../constructs/ibm/step-inputs';
import { ClusterApi } from '../cluster-api';

export async function run({ pool, labels, ...target }: SetLabelsInput): Promise<void> {
  const api = new ClusterApi(target);
  const live = (await api.pools()).find(({ poolName }) => poolName === pool)?.labels ?? {};
  if (Object.entries(labels).every(([key, value]) => live[key] === value)) return;
  await setLabels(api, pool, labels);
  console.log(`Set the labels of ${pool}.`);
}

/** Replaces all labels but IBM Cloud's own. */
export async function setLabels(
  api: ClusterApi,
  pool: string,
  labels: Readonly<Record<string, string>>,
): Promise<void> {
  await api.call(`/v1/clusters/${api.id}/workerpools/${pool}`, {
    method: 'PATCH',
    isIdempotent: true,
    body: { state: 'labels', labels },
  });
}
