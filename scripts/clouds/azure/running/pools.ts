import type { WantedPools } from '../../../../config/azure-upi/wanted-pools';
import { countsOf, pathOf, pathOfPool, type PoolField } from '../../../../config/azure-upi/worker-pools';
import { UserError } from '../../../../config/problems';
import { inSentences } from '../machine-problems';
import { assess } from '../pools/assess';
import { capacityFindings } from '../pools/capacity';
import { settle } from '../pools/settle';
import { refuseOverriddenEdits } from './overridden';
import type { Part } from './part';

const fieldsOf = (some: WantedPools['pools']): Record<string, unknown> =>
  Object.fromEntries(
    some.flatMap(({ name, adaptsDisk, ...settings }): [string, unknown][] => [
      [pathOfPool(name), true],
      ...Object.entries(settings).map(([key, value]): [string, unknown] => [
        pathOf(name, key as PoolField),
        value,
      ]),
    ]),
  );

/** The workers: their MachineSets, autoscalers and running machines. */
export const pools: Part<WantedPools> = {
  fields: (wanted) => ({
    ...fieldsOf(wanted.pools),
    // Without workers, a deploy tags all there is with no route to the cluster.
    ...(wanted.pools.some((pool) => countsOf(pool).most > 0) && { tags: wanted.tags }),
  }),

  async inCluster(cluster, wanted, edited = []) {
    const { differences, overridden } = await assess(cluster, wanted);
    const leftAlone = wanted.pools.filter(({ name }) => overridden.includes(name));
    const fields = Object.keys(fieldsOf(leftAlone));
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
