import type { ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import { DEFAULT_POOL, FEWEST_WORKERS, poolKey } from '../../config/ibm-roks/pools';
import { StackDeclarations } from '../core/declarations';
import { hcl, localValue, quoted, type Expression } from '../core/expression';
import { repairedWhen } from '../core/observation';
import { Step } from '../core/step';
import { TerraformData } from '../core/terraform-data';
import { poolLabels, taintsByKey, type PoolSpec } from './pool-spec';
import { hasZoneBeyond, isNamed, type RunningCluster } from './running-cluster';
import { onceSaved } from './saved-state';
import type { PoolSize } from './step-inputs';
import { ibmSteps } from './steps';
import { minorVersionOf } from './version';
import { WorkerPool } from './worker-pool';

export interface WorkerPoolsProps {
  readonly cluster: RunningCluster;
  readonly pools: readonly PoolSpec[];
  /** Whether workers follow the master's version and their pool's operating system. */
  readonly updateWorkers: boolean;
  /** Each new value replaces the outdated workers. */
  readonly patchVersion?: string;
  readonly verifyNetwork: boolean;
  readonly isClusterNew: Expression;
  readonly after: readonly ITerraformDependable[];
}

const sizeOf = (spec: PoolSpec): PoolSize & { zones: string[] } => ({
  name: spec.name,
  size: spec.autoscaling ? undefined : spec.workersPerZone,
  zones: spec.zones.map(({ name }) => name),
});

/** All pools of a cluster, with the steps that do what the provider cannot. */
export class WorkerPools extends Construct {
  readonly pools: readonly WorkerPool[];
  /** Done once the workers can run pods. */
  readonly ready: readonly ITerraformDependable[];
  /** The record of each pool's zones. */
  readonly zones: TerraformData;
  /** Done once the state shows that `addPoolCleanup` has work. No drain begins before. */
  readonly saved: readonly ITerraformDependable[];

  constructor(scope: Construct, id: string, props: WorkerPoolsProps) {
    super(scope, id);
    const { cluster } = props;
    const { target } = cluster;
    const group = new Construct(scope, 'pool');
    const { isClusterNew, after } = props;
    this.pools = props.pools.map(
      (spec) => new WorkerPool(group, poolKey(spec.name), { cluster, spec, isClusterNew, after }),
    );

    // The provider neither removes a pool's last taint, nor notices that it was removed.
    const taints = this.pools.map(({ spec }) => ({ name: spec.name, taints: spec.taints }));
    const wanted = localValue(
      this,
      'wanted_taints',
      Object.fromEntries(taints.map((pool) => [pool.name, taintsByKey(pool.taints)])),
    );
    const differs = cluster.hasPool(
      hcl`jsonencode(pool.taints) != jsonencode(try(${wanted}[name], pool.taints))`,
    );
    const tainted = new Step(this, 'taints', {
      step: ibmSteps['set-taints'],
      isObserved: true,
      input: { ...target, pools: taints },
      triggers: [
        repairedWhen(differs, target.clusterId),
        taints.filter((pool) => pool.taints.length > 0),
      ],
      dependsOn: this.pools,
    });

    // IBM Cloud does not report a drain, so only the state tells that one may have been cut short.
    const sizes = props.pools.map(sizeOf);
    this.zones = new TerraformData(scope, `${id}_cleanup_zones`, {
      input: Object.fromEntries(sizes.map((pool) => [pool.name, pool.zones.toSorted()])),
    });
    StackDeclarations.of(scope).addBookkeeping(this.zones);
    this.saved = onceSaved(scope, `${id}_cleanup_saved`, sizes, [this.zones]);

    const updates = this.addUpdates(props, tainted);
    const ready: ITerraformDependable[] = [tainted, ...this.addEmptyLabels(cluster), ...updates];
    if (props.verifyNetwork) {
      const shapes = this.pools.map(({ id, spec }) => [id, spec.workersPerZone, spec.zones]);
      ready.push(
        new Step(this, 'network_check', {
          step: ibmSteps['check-network'],
          input: { ...target, pools: sizes },
          triggers: [shapes, updates.map((update) => update.id)],
          dependsOn: [...ready],
        }),
      );
    }
    // IBM's first pool may have more workers than the file gives it, or be absent from the file.
    // They go before an add-on can put its data there.
    const isPadded = ({ name, workersPerZone, zones, autoscaling }: PoolSpec): boolean =>
      name === DEFAULT_POOL && !autoscaling && workersPerZone * zones.length < FEWEST_WORKERS;
    const firstPool = new Step(this, 'first_pool', {
      step: ibmSteps['settle-pools'],
      input: {
        ...target,
        pools: this.pools.map(({ spec }) => ({
          name: spec.name,
          size: isPadded(spec) ? spec.workersPerZone : undefined,
        })),
        unusedPool: DEFAULT_POOL,
      },
      triggers: target.clusterId,
      dependsOn: ready,
    });
    this.ready = [...ready, firstPool];
  }

  /** The provider keeps a label's old value when the new one is empty. */
  private addEmptyLabels({ target }: RunningCluster): TerraformData[] {
    return this.pools.flatMap((pool) => {
      const labels = poolLabels(pool.spec);
      const empty = Object.keys(labels)
        .filter((key) => labels[key] === '')
        .sort();
      if (empty.length === 0) return [];
      const hasValue = hcl`anytrue([for key in ${empty.map(quoted)} : try(${pool}.labels[key], "") != ""])`;
      return new Step(this, `labels_${pool.node.id}`, {
        step: ibmSteps['set-labels'],
        isObserved: true,
        input: { ...target, pool: pool.spec.name, labels },
        triggers: { labels: repairedWhen(hasValue, empty.join(', ')) },
      });
    });
  }

  /** The provider's own switches act before a pool's new operating system is set, and so miss it. */
  private addUpdates(props: WorkerPoolsProps, after: ITerraformDependable): TerraformData[] {
    const { target, resource } = props.cluster;
    const sizes = props.pools.map(sizeOf);
    const steps: TerraformData[] = [];
    const update = (
      id: string,
      pools: readonly WorkerPool[],
      triggers: unknown,
      poolId?: string,
    ): void => {
      steps.push(
        new Step(this, id, {
          step: ibmSteps['replace-workers'],
          input: { ...target, pools: pools.map(({ spec }) => spec.name), sizes, poolId },
          triggers,
          // In a chain, so that the whole cluster has only one worker drained at a time.
          dependsOn: [steps.at(-1) ?? after, ...this.saved],
        }),
      );
    };
    const minor = minorVersionOf(resource);
    for (const pool of props.updateWorkers ? this.pools : []) {
      update(`update_${pool.node.id}`, [pool], [minor, pool.spec.operatingSystem], pool.id);
    }
    if (props.patchVersion) update('patch', this.pools, props.patchVersion);
    return steps;
  }
}

export interface PoolCleanupProps {
  readonly cluster: RunningCluster;
  readonly pools: WorkerPools;
  /** Such as the autoscaler, which must let go of a pool first. */
  readonly after: readonly ITerraformDependable[];
}

/** Sizes pools that are no longer autoscaled, then drains and removes all that is no longer wanted. */
export function addPoolCleanup(
  scope: Construct,
  id: string,
  { cluster, pools, after }: PoolCleanupProps,
): ITerraformDependable {
  const wanted = pools.pools.map(({ spec }) => sizeOf(spec));
  const isRetired = hcl`pool.isOurs && !${isNamed(...wanted.map(({ name }) => name))}`;
  const unsettled = wanted.map(({ name, size, zones }) => {
    // A worker update that is killed leaves a spare worker or a paused autoscaler, and maybe a cordon.
    const isMissized =
      size === undefined
        ? hcl`!pool.isAutoscaled`
        : hcl`pool.size != ${size} || !pool.isComplete || pool.isAutoscaled`;
    return hcl`${isNamed(name)} && (${isMissized} || ${hasZoneBeyond(zones)})`;
  });
  const differs = cluster.hasPool(hcl`anytrue(${[isRetired, ...unsettled]})`);
  return new Step(scope, id, {
    step: ibmSteps['settle-pools'],
    isObserved: true,
    input: { ...cluster.target, pools: wanted },
    triggers: [
      repairedWhen(differs, cluster.target.clusterId),
      wanted.map(({ name, size }) => ({ name, size })),
    ],
    // The zones are no trigger, which would run the step in each state of 0.1.0.
    lifecycle: { replaceTriggeredBy: [pools.zones.address] },
    dependsOn: [...pools.saved, ...pools.ready, ...after],
  });
}
