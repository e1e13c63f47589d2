import type { AutoscalerInput } from '../../../../constructs/ibm/step-inputs';
import { writeAutoscalerConfig } from '../autoscaler';
import { ClusterApi, isOurs } from '../cluster-api';
import { waitFor } from '../../../support/wait';

export async function run(input: AutoscalerInput): Promise<void> {
  const api = new ClusterApi(input);
  await writeAutoscalerConfig(api, input);
  // Until IBM Cloud reports it, a plan would take the pools for changed by hand.
  await waitFor('the autoscaler to follow its ConfigMap', input.timeouts.checks, async () => {
    const behind = (await api.pools())
      .filter(isOurs)
      .filter(
        (pool) =>
          !!pool.autoscaleEnabled !== input.pools.some(({ name }) => name === pool.poolName),
      );
    return behind.map(({ poolName }) => poolName).join(', ');
  });
}
