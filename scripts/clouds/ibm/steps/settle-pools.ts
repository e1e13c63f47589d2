import type { SettlePoolsInput } from '../../../../constructs/ibm/step-inputs';
import { waitFor } from '../../../support/wait';
import { ClusterApi, isOurs, type PoolInfo } from '../cluster-api';
import { settle } from '../settle';
import { hasJoined, waitForWorkers } from '../workers';

/** Sets the sizes that the provider passed over, and removes what is ours and has left the file. */
export async function run(input: SettlePoolsInput): Promise<void> {
  const api = new ClusterApi(input);
  const sized = input.pools.filter(({ size }) => size !== undefined).map(({ name }) => name);
  let live: PoolInfo[] = [];
  await waitFor('the autoscaler to release the pools', input.timeouts.checks, async () => {
    live = await api.pools();
    const held = live.find((pool) => pool.autoscaleEnabled && sized.includes(pool.poolName));
    return held && `${held.poolName} is still enabled in iks-ca-configmap`;
  });
  const names = input.pools.map(({ name }) => name);
  const retired = live.filter((pool) => isOurs(pool) && !names.includes(pool.poolName));
  await settle(api, input, retired);
  // The provider does not wait for the workers of a pool that it resizes.
  if (!input.unusedPool) await waitForWorkers(api, sized, hasJoined, input.timeouts.workers);
}
