import type { WantedPools } from '../../../../config/azure-upi/wanted-pools';
import { INFRA, pathOf, pathOfPool, WORKER } from '../../../../config/azure-upi/worker-pools';
import { offeredSizes, type Sizes } from '../doctor/sizes';
import type { Difference, RunningCluster } from '../running/part';
import { findMistagged } from './azure-tags';
import { differencesOf, zonesOf } from './differences';
import { hardwareOf } from './machine-set';
import { inWords } from './marks';
import { planPools, type PoolPlan } from './plan';
import { refusalsOf } from './refusals';
import { poolNamedBy, poolOfSet, takeSurvey, type Survey } from './survey';

export interface Assessment {
  readonly survey: Survey;
  readonly sizes: Sizes;
  /** Only the pools that differ. */
  readonly plans: readonly PoolPlan[];
  readonly differences: Difference[];
  /** The pools that are left alone, since `extraManifests` holds one of their MachineSets. */
  readonly overridden: readonly string[];
}

/** Where the router, the registry and monitoring run. */
export const INFRA_WORKLOADS = `${INFRA} workloads`;

const NO_SIZES: Sizes = () => undefined;

async function tagDifferences(
  cluster: RunningCluster,
  { sets, marks }: PoolPlan,
): Promise<Difference[]> {
  if (!marks) return [];
  const machines = sets.flatMap((set) => (set.wanted ? set.machines : []));
  const [first, ...others] = await findMistagged(cluster, machines, marks.tags);
  if (!first) return [];
  const where = `other tags on ${first.resource.name}${others.length > 0 ? ` and ${others.length} more` : ''}`;
  return [{ field: 'tags', file: inWords(marks, 'tags'), cluster: where, isEdit: true }];
}

function placementDifferences({ name, pool, sets }: PoolPlan, { router }: Survey): Difference[] {
  const hasInfra = name === INFRA && pool && sets.some(({ live }) => live);
  if (!hasInfra || !router || router.spec?.nodePlacement) return [];
  const cluster = 'the router may run on any worker';
  return [
    {
      field: INFRA_WORKLOADS,
      file: 'the router runs there',
      cluster,
      line: `# ${INFRA}: ${cluster}`,
    },
  ];
}

/** Infra nodes follow the workers' settings, so a line for those must not take them along. */
function keepingInfra(difference: Difference, plans: readonly PoolPlan[]): Difference {
  const infra = plans.find(({ name, pool }) => name === INFRA && pool);
  const sets = infra?.sets.flatMap(({ live }) => live ?? []) ?? [];
  const field = (['type', 'diskSizeGB', 'diskType', 'zones'] as const).find(
    (key) => difference.field === pathOf(WORKER, key),
  );
  if (!sets[0] || !field) return difference;
  const present = { ...hardwareOf(sets[0].spec.template), zones: zonesOf(sets) };
  const own = difference.line ?? `${difference.field}: ${difference.cluster}`;
  return { ...difference, line: `${own}\n${pathOf(INFRA, field)}: ${present[field]}` };
}

/**
 * Compares the pools with the file. It only reads.
 * @param heldFields the fields that keep the value which the cluster has
 */
export async function assess(
  cluster: RunningCluster,
  wanted: WantedPools,
  heldFields: readonly string[] = [],
): Promise<Assessment> {
  const survey = await takeSurvey(cluster);
  // Otherwise each deploy would undo what the manifest says, and the next the reverse.
  const overridden = survey.sets
    .filter(({ metadata }) => wanted.manifestSets?.includes(metadata.name))
    .flatMap((set) => poolOfSet(set, wanted, survey) ?? poolNamedBy(set, wanted) ?? []);
  const held = [...heldFields, ...overridden.map(pathOfPool)];
  const planWith = (sizes: Sizes): PoolPlan[] => planPools({ wanted, survey, sizes, held });
  const inPool = (plan: PoolPlan): Difference[] =>
    [...differencesOf(plan, survey), ...placementDifferences(plan, survey)].filter(
      ({ field }) => !held.includes(field),
    );
  // Azure's list of sizes is long, and matters only if something is to change.
  const isSettled = planWith(NO_SIZES).every((plan) => inPool(plan).length === 0);
  const sizes = isSettled ? NO_SIZES : await offeredSizes(cluster.arm, wanted.region);
  const all = planWith(sizes);
  const found = await Promise.all(
    all.map(async (plan) => [...inPool(plan), ...(await tagDifferences(cluster, plan))]),
  );
  const refusals = isSettled ? [] : await refusalsOf(cluster.kubernetes, all, survey);
  const differences = found.flat().map((difference) => {
    const reason = refusals.find(({ fields }) => fields.includes(difference.field))?.reason;
    const refusal = reason ? `${difference.field}: ${reason}` : difference.refusal;
    return keepingInfra({ ...difference, refusal }, all);
  });
  return {
    survey,
    sizes,
    differences,
    overridden,
    plans: all.filter((_, at) => found[at]?.length),
  };
}
