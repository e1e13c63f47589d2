import { canonicalJson } from '../../../../config/fields';
import { taintsByKey } from '../../../../constructs/ibm/pool-spec';
import type { SetTaintsInput } from '../../../../constructs/ibm/step-inputs';
import { ClusterApi } from '../cluster-api';

/** Gives each pool exactly its taints. The provider cannot tell "none" from "leave them". */
export async function run(input: SetTaintsInput): Promise<void> {
  const api = new ClusterApi(input);
  const live = await api.pools();
  for (const pool of input.pools) {
    const taints = taintsByKey(pool.taints);
    const current = live.find(({ poolName }) => poolName === pool.name)?.taints ?? {};
    if (canonicalJson(current) === canonicalJson(taints)) continue;
    await api.post(
      '/v2/setWorkerPoolTaints',
      { workerpool: pool.name, taints },
      { isIdempotent: true },
    );
    console.log(`Set the taints of ${pool.name}.`);
  }
}
