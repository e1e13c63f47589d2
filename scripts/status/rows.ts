import type { KindName } from '../../config/kinds';
import { kindTools } from '../kinds';
import type { StackOutput } from '../project/stack-output';
import { BOOKKEEPING_TYPES } from '../support/terraform';
import { comparedFields, resourceDifferences, withPlannedChanges } from './differences';
import type { Difference, Summary } from './kind-status';
import type { Plan } from './plan';
import { PlannedCluster } from './planned-cluster';
import { refusalsIn, textOf, withRefusals } from './refusals';

export type Verdict = 'equal' | 'differs' | 'refused' | 'not deployed' | 'no file' | 'error';

/** A cluster, or else the resources of a stack that belong to none. */
export interface Row extends Summary {
  /** `<stack>`, or `<stack>/<construct>` in a user's own app. */
  readonly name: string;
  readonly kind?: KindName;
  readonly region?: string;
  readonly verdict: Verdict;
  readonly differences: readonly Difference[];
  readonly errors: readonly string[];
}

const NO_PLAN: Plan = { read: [], changes: [], errors: [] };

function headOf(
  stack: StackOutput,
  cluster: PlannedCluster,
): Pick<Row, 'name' | 'kind' | 'region'> {
  const { id, kind } = cluster.declared;
  const name = id ? `${stack.name}/${id}` : stack.name;
  return { name, kind, region: kindTools(kind).status().region(cluster) };
}

export function unplannedRows(stack: StackOutput, verdict: Verdict, errors: string[] = []): Row[] {
  const heads = stack.clusters.map((one) => headOf(stack, new PlannedCluster(one, NO_PLAN)));
  return (heads.length > 0 ? heads : [{ name: stack.name }]).map((head) => ({
    ...head,
    verdict,
    differences: [],
    errors,
  }));
}

/** The changes of what the user added, and of blocks that have left the stack, but for records. */
function looseDifferences(clusters: readonly PlannedCluster[], { changes }: Plan): Difference[] {
  return changes
    .filter(({ address }) => !clusters.some((cluster) => cluster.pathOf(address)))
    .filter(({ type, change }) => change.after || !BOOKKEEPING_TYPES.includes(type))
    .flatMap((resource) => resourceDifferences(resource, resource.address));
}

export async function plannedRows(stack: StackOutput, plan: Plan): Promise<Row[]> {
  const clusters = stack.clusters.map((declared) => new PlannedCluster(declared, plan));
  const failures = plan.errors.filter(
    (error) => !clusters.some((one) => refusalsIn(error, one).length > 0),
  );
  // Terraform reports them as they happen.
  const shared = [...new Set(failures.map(textOf))].sort();

  const judged = (
    differences: Difference[],
    own: string[] = [],
  ): Pick<Row, 'verdict' | 'differences' | 'errors'> => {
    const errors = [...shared, ...own];
    if (errors.length > 0) return { verdict: 'error', differences, errors };
    if (differences.some(({ refusal }) => refusal))
      return { verdict: 'refused', differences, errors };
    if (plan.errors.length === 0)
      return { verdict: differences.length > 0 ? 'differs' : 'equal', differences, errors };
    const stopped = 'The plan stopped at another cluster of this stack.';
    return { verdict: 'error', differences, errors: [stopped] };
  };

  const loose = looseDifferences(clusters, plan);
  const owner = clusters.length === 1 ? clusters[0] : clusters.find((one) => !one.declared.id);
  const rows = await Promise.all(
    clusters.map(async (cluster): Promise<Row> => {
      const status = kindTools(cluster.declared.kind).status();
      const refusals = plan.errors.flatMap((error) => refusalsIn(error, cluster));
      const isQuiet = plan.errors.length === 0 && plan.changes.length === 0;
      const compared = isQuiet ? [] : comparedFields(cluster, status);
      const found = withRefusals(compared, refusals, stack, cluster);
      // After a failed read, Terraform may plan to create what it could not see.
      const differences =
        shared.length > 0
          ? found
          : [
              ...withPlannedChanges(found, stack, cluster, status),
              ...(cluster === owner ? loose : []),
            ];
      return {
        ...headOf(stack, cluster),
        ...(await status.summary?.(cluster)),
        ...judged(
          [...differences, ...(status.leftAlone?.(cluster) ?? [])],
          status.blindSpots?.(cluster),
        ),
      };
    }),
  );
  const needsOwnRow = !owner && (clusters.length === 0 || loose.length > 0);
  const all = needsOwnRow ? [...rows, { name: stack.name, ...judged(loose) }] : rows;
  if (plan.changes.length === 0 || all.some(({ verdict }) => verdict !== 'equal')) return all;
  const note = `A deploy would remove: ${plan.changes.map(({ address }) => address).join(', ')}.`;
  return all.map((row) => ({ ...row, ...judged([{ field: 'state', note }]) }));
}
