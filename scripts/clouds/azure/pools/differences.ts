import { isSame } from '../../../../config/azure-upi/names';
import {
  HARDWARE,
  INFRA,
  isBuiltIn,
  pathOf,
  pathOfPool,
  WORKER,
  type PoolField,
  type WorkerPool,
} from '../../../../config/azure-upi/worker-pools';
import type { Difference } from '../running/part';
import { boundsOf } from './autoscalers';
import { hardwareOf, type Hardware } from './machine-set';
import {
  allKeys,
  inWords,
  keysFromFile,
  keysOf,
  marksOfMachine,
  marksOfNode,
  type MarkKind,
  type Marks,
} from './marks';
import {
  hasFailed,
  isDeleting,
  isLeaving,
  zoneOf,
  type Machine,
  type MachineSet,
  type Template,
} from './objects';
import { foreignAutoscalers, type PoolPlan, type SetPlan } from './plan';
import { nodeOf, type Survey } from './survey';

type Found = Difference | undefined;

const distinct = (values: readonly unknown[]): string =>
  [...new Set(values.map(String))].join(' and ');

const liveSets = (sets: readonly SetPlan[]): MachineSet[] => sets.flatMap(({ live }) => live ?? []);

const countOf = (sets: readonly MachineSet[]): number =>
  sets.reduce((sum, { spec }) => sum + spec.replicas, 0);

export const zonesOf = (sets: readonly MachineSet[]): string =>
  `[${sets
    .map((set) => `"${zoneOf(set)}"`)
    .sort()
    .join(', ')}]`;

function summaryOf(sets: readonly MachineSet[]): string {
  if (sets.length === 0) return 'none';
  return `${countOf(sets)} × ${distinct(sets.map(({ spec }) => hardwareOf(spec.template).type))}`;
}

/** Compares a pool that the file and the cluster both have. */
class PoolComparison {
  private readonly kept: readonly SetPlan[];
  private readonly live: readonly MachineSet[];
  private readonly wanted: readonly MachineSet[];

  constructor(
    private readonly plan: PoolPlan,
    private readonly pool: WorkerPool,
    private readonly survey: Survey,
  ) {
    this.kept = plan.sets.filter(({ wanted }) => wanted);
    this.live = liveSets(plan.sets);
    this.wanted = plan.sets.flatMap(({ wanted }) => wanted ?? []);
  }

  differences(marks: Marks): Found[] {
    return [
      this.zones(),
      this.replicas(),
      this.autoscaling(),
      ...HARDWARE.map((key) => this.hardware(key)),
      ...(['labels', 'taints', 'tags'] as const).map((kind) => this.marks(kind, marks)),
      this.unfinished(),
    ];
  }

  private differ(field: PoolField, file: string, cluster: string): Difference {
    const { name } = this.pool;
    return { field: pathOf(name, field), file, cluster, isEdit: !isBuiltIn(name) };
  }

  private zones(): Found {
    const [file, cluster] = [zonesOf(this.wanted), zonesOf(this.live)];
    if (file === cluster || this.live.length === 0) return undefined;
    return this.differ('zones', file, cluster);
  }

  private replicas(): Found {
    const [file, cluster] = [countOf(this.wanted), countOf(this.live)];
    // A count that someone's autoscaler moves is not the file's, even while the two agree.
    const isAdrift = foreignAutoscalers(this.plan).length > 0;
    if (this.pool.autoscaling || (file === cluster && !isAdrift)) return undefined;
    return this.differ('replicas', `${file}`, `${cluster}`);
  }

  private autoscaling(): Found {
    const { plan, pool, kept, survey } = this;
    const file = distinct(kept.map(({ wantedAutoscaler }) => boundsOf(wantedAutoscaler)));
    const present = kept.map(({ liveAutoscaler }) => boundsOf(liveAutoscaler));
    const isByHand = foreignAutoscalers(plan).length > 0;
    const differ = (cluster: string): Difference => ({
      ...this.differ('autoscaling', file, cluster),
      line: `${pathOf(pool.name, 'autoscaling')}: ${distinct(present.filter((one) => one !== 'none'))}`,
      isEdit: !isByHand || !isBuiltIn(pool.name),
    });
    if (present.some((bounds) => bounds !== file)) return differ(distinct(present));
    if (!pool.autoscaling) return undefined;
    if (!survey.clusterAutoscaler) return differ('no ClusterAutoscaler');
    const stray = kept.find(({ live, wanted }) => live?.spec.replicas !== wanted?.spec.replicas);
    return stray && differ(`${stray.live?.spec.replicas ?? 'no'} machines in ${stray.name}`);
  }

  private hardware(key: keyof Hardware): Found {
    const differing = this.kept.flatMap(({ live, machines, hardware }) =>
      [...(live ? [live.spec.template] : []), ...machines]
        .map((holder) => hardwareOf(holder)[key])
        .filter((value) => key in hardware && !isSame(value, hardware[key])),
    );
    if (differing.length === 0) return undefined;
    const file = distinct(this.kept.map(({ hardware }) => hardware[key]));
    const difference = this.differ(key, file, distinct(differing));
    const inSets = distinct(this.live.map(({ spec }) => hardwareOf(spec.template)[key]));
    return { ...difference, line: `${difference.field}: ${inSets}` };
  }

  private marks(kind: MarkKind, marks: Marks): Found {
    const file = inWords(marks, kind);
    const keys = keysOf(marks);
    const shownBy = (holder: Template, live: Marks): string =>
      inWords(live, kind, allKeys(keysFromFile(holder), keys));
    const ofTemplate = (holder: Template): string[] => {
      const shown = shownBy(holder, marksOfMachine(holder));
      const isListed = String(keysFromFile(holder)[kind]) === String(keys[kind]);
      return [shown === file && !isListed ? `${shown}, not recorded yet` : shown];
    };
    const ofMachine = (machine: Machine): string[] => {
      const node = kind !== 'tags' && nodeOf(machine, this.survey);
      return [...ofTemplate(machine), ...(node ? [shownBy(machine, marksOfNode(node))] : [])];
    };
    const differing = this.kept
      .flatMap(({ live, machines }) => [
        ...(live ? ofTemplate(live.spec.template) : []),
        ...machines.filter((machine) => !isDeleting(machine)).flatMap(ofMachine),
      ])
      .filter((shown) => shown !== file);
    if (differing.length === 0) return undefined;
    const field = kind === 'tags' ? kind : pathOf(this.pool.name, kind);
    return { field, file, cluster: distinct(differing), isEdit: true };
  }

  /** What a deploy that failed or was killed leaves behind. */
  private unfinished(): Found {
    const { pool, kept } = this;
    const stateOf = (machine: Machine): string | undefined => {
      if (isLeaving(machine)) return 'is being replaced';
      if (hasFailed(machine, this.survey.nodes))
        return pool.autoscaling && pool.spot ? undefined : 'has failed';
      // There, machines come and go at any time.
      if (kept.some(({ liveAutoscaler }) => liveAutoscaler)) return undefined;
      if (isDeleting(machine)) return 'is being deleted';
      if (!machine.status?.nodeRef) return 'has no node';
      const isNew = !kept.some(({ established }) => established.includes(machine.metadata.name));
      return isNew ? 'is not ready' : undefined;
    };
    const states = kept
      .flatMap(({ machines }) => machines)
      .flatMap((machine) =>
        stateOf(machine) ? `${machine.metadata.name} ${stateOf(machine)}` : [],
      );
    if (states.length === 0) return undefined;
    const field = `${pathOfPool(pool.name)} machines`;
    return { field, file: 'running', cluster: states.join(', '), isEdit: true };
  }
}

/** How a pool differs from the file, by field. */
export function differencesOf(plan: PoolPlan, survey: Survey): Difference[] {
  const { name, pool, marks, sets, obstacle } = plan;
  const live = liveSets(sets);
  const whole = { field: pathOfPool(name), cluster: summaryOf(live), isEdit: !isBuiltIn(name) };
  if (!pool) return [{ ...whole, file: 'none', line: `${INFRA}.replicas: ${countOf(live)}` }];
  if (obstacle || !marks) {
    const file = `${pool.replicas} × ${pool.type}`;
    const line = `# ${obstacle}`;
    return [{ ...whole, file, line, refusal: `${whole.field}: ${obstacle}` }];
  }
  if (live.length === 0 && name !== WORKER) {
    const file = summaryOf(sets.flatMap(({ wanted }) => wanted ?? []));
    return [{ ...whole, file, line: `# remove ${whole.field}` }];
  }
  return new PoolComparison(plan, pool, survey)
    .differences(marks)
    .filter((one) => one !== undefined);
}
