import type { ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import { poolKey } from '../../config/ibm-roks/pools';
import { addressOf } from '../core/expressions';
import { Step } from '../core/step';
import { unknownIf } from './observed';
import { poolLabels, type PoolSpec } from './pool-spec';
import type { RunningCluster } from './running-cluster';
import type { PoolsInput, SetLabelsInput, SetTaintsInput, SettlePoolsInput } from './step-inputs';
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
}

/** All pools of a cluster, with the steps that do what the provider cannot. */
export class WorkerPools extends Construct {
  readonly pools: readonly WorkerPool[];
  /** Done once the workers can run pods. */
  readonly ready: readonly ITerraformDependable[];

  constructor(scope: Construct, id: string, props: WorkerPoolsProps) {
    super(scope, id);
    const { cluster } = props;
    const { target } = cluster;
    const group = new Construct(scope, 'pool');
    const add = (spec: PoolSpec, after: WorkerPool[]): WorkerPool =>
      new WorkerPool(group, poolKey(spec.name), { cluster, spec, after });
    // A pool is emptied only once the others have their workers.
    const staffed = props.pools.filter((p) => p.workersPerZone > 0).map((p) => add(p, []));
    const empty = props.pools.filter((p) => p.workersPerZone === 0).map((p) => add(p, staffed));
    this.pools = [...staffed, ...empty].sort((a, b) => (a.spec.name < b.spec.name ? -1 : 1));

    // The provider cannot remove a pool's last taint.
    const taints = this.pools.map(({ spec }) => ({ name: spec.name, taints: spec.taints }));
    const tainted = new Step<SetTaintsInput>(this, 'taints', {
      run: 'ibm/set-taints',
      input: { ...target, pools: taints },
      triggers: [target.clusterId, taints.filter((pool) => pool.taints.length > 0)],
      dependsOn: this.pools,
    });

    const updates = this.addUpdates(props, tainted);
    const ready: ITerraformDependable[] = [tainted, ...this.addEmptyLabels(cluster), ...updates];
    if (props.verifyNetwork) {
      const shapes = this.pools.map(({ id, spec }) => [id, spec.workersPerZone, spec.zones]);
      ready.push(
        new Step<PoolsInput>(this, 'network_check', {
          run: 'ibm/check-network',
          input: { ...target, pools: this.pools.map(({ spec }) => spec.name) },
          triggers: [shapes, updates.map((update) => update.id)],
          dependsOn: [...ready],
        }),
      );
    }
    // Once per cluster, so that no add-on puts its data on a first pool that the file lacks.
    const firstPool = new Step<SettlePoolsInput>(this, 'first_pool', {
      run: 'ibm/settle-pools',
      input: { ...target, pools: this.pools.map(({ spec }) => ({ name: spec.name })) },
      triggers: target.clusterId,
      dependsOn: ready,
    });
    this.ready = [...ready, firstPool];
  }

  /** The provider keeps a label's old value when the new one is empty. */
  private addEmptyLabels({ target }: RunningCluster): Step<SetLabelsInput>[] {
    return this.pools.flatMap((pool) => {
      const labels = poolLabels(pool.spec);
      const empty = Object.keys(labels)
        .filter((key) => labels[key] === '')
        .sort();
      if (empty.length === 0) return [];
      const hasValue = `anytrue([for key in ${JSON.stringify(empty)} : try(${addressOf(pool)}.labels[key], "") != ""])`;
      return new Step<SetLabelsInput>(this, `labels_${pool.node.id}`, {
        run: 'ibm/set-labels',
        input: { ...target, pool: pool.spec.name, labels },
        triggers: { labels: empty.join(', ') + unknownIf(hasValue) },
      });
    });
  }

  /** The provider's own switches act before a pool's new operating system is set, and so miss it. */
  private addUpdates(props: WorkerPoolsProps, after: ITerraformDependable): Step<PoolsInput>[] {
    const { target, resource } = props.cluster;
    const steps: Step<PoolsInput>[] = [];
    const update = (id: string, pools: readonly WorkerPool[], triggers: unknown): void => {
      steps.push(
        new Step<PoolsInput>(this, id, {
          run: 'ibm/replace-workers',
          input: { ...target, pools: pools.map(({ spec }) => spec.name) },
          triggers,
          // In a chain, so that the whole cluster lacks only one worker at a time.
          dependsOn: [steps.at(-1) ?? after],
        }),
      );
    };
    const minor = minorVersionOf(resource);
    for (const pool of props.updateWorkers ? this.pools : []) {
      update(`update_${pool.node.id}`, [pool], [minor, pool.spec.operatingSystem]);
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

/** Sizes pools that are no longer autoscaled, then deletes the pools that are no longer wanted. */
export class PoolCleanup extends Step<SettlePoolsInput> {
  constructor(scope: Construct, id: string, { cluster, pools, after }: PoolCleanupProps) {
    const sizes = pools.pools.map(({ spec }) => ({
      name: spec.name,
      size: spec.autoscaling ? undefined : spec.workersPerZone,
    }));
    super(scope, id, {
      run: 'ibm/settle-pools',
      input: { ...cluster.target, pools: sizes },
      triggers: [cluster.target.clusterId, sizes],
      dependsOn: [...pools.ready, ...after],
    });
  }
}
