import type { WantedPools } from '../../../../config/azure-upi/wanted-pools';
import { pathOf, pathOfPool, type PoolField } from '../../../../config/azure-upi/worker-pools';
import { UserError } from '../../../../config/problems';
import { inSentences } from '../machine-problems';
import { assess } from '../pools/assess';
import { capacityFindings } from '../pools/capacity';
import { settle } from '../pools/settle';
import { refuseOverriddenEdits } from './overridden';
import type { Part } from './part';

/** The workers: their MachineSets, autoscalers and running machines. */
export const pools: Part<WantedPools> = {
  // Without `tags`, so that a deploy can tag Terraform's resources with no route to the cluster.
  fields: (wanted) =>
    Object.fromEntries(
      wanted.pools.flatMap(({ name, adaptsDisk, ...settings }): [string, unknown][] => [
        [pathOfPool(name), true],
        ...Object.entries(settings).map(([key, value]): [string, unknown] => [
          pathOf(name, key as PoolField),
          value,
        ]),
      ]),
    ),

  async inCluster(cluster, wanted, edited = []) {
    const { differences, overridden } = await assess(cluster, wanted);
    const leftAlone = wanted.pools.filter(({ name }) => overridden.includes(name));
    const fields = Object.keys(pools.fields({ ...wanted, pools: leftAlone }));
    return [...differences, ...refuseOverriddenEdits(fields, edited)];
  },

  async apply(cluster, wanted, work) {
    const held = work.held.map(({ field }) => field);
    const assessment = await assess(cluster, wanted, held);
    const { sizes, plans, differences } = assessment;
    const { problems, warnings } = inSentences(await capacityFindings(cluster, plans, sizes));
    for (const warning of warnings) console.log(`Warning: ${warning}`);
    const reasons = [...differences.flatMap(({ refusal }) => refusal ?? []), ...problems];
    if (reasons.length > 0) throw new UserError(`${reasons.join('\n')}\nNo pool was changed.`);
    await settle(cluster, assessment);
  },
};
