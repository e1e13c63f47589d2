import type { ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import { MOVE_STORAGE } from '../../config/ibm-roks/fields';
import { Checks } from '../core/checks';
import {
  condition,
  hcl,
  printableValue,
  type Condition,
  type Expression,
} from '../core/expression';
import { RecordedValue } from '../core/pin';
import type { PoolSpec } from './pool-spec';
import { hasZoneBeyond, isNamed, type RunningCluster } from './running-cluster';

export interface StoragePoolsProps {
  readonly cluster: RunningCluster;
  readonly pools: readonly PoolSpec[];
}

/** Fails a plan that would take workers from a pool with Data Foundation or Portworx storage. */
export class StoragePools extends Construct {
  readonly passed: readonly ITerraformDependable[];

  constructor(scope: Construct, id: string, { cluster, pools }: StoragePoolsProps) {
    super(scope, id);
    const atRisk = (test: Expression): Expression => hcl`pool.storage != "" && ${test}`;
    const complaint = (test: Expression, loss: string): string => {
      const holder = hcl`format("workerPools[%s] holds %s storage", name, pool.storage)`;
      const holders = hcl`join(", ", ${cluster.fromPools(holder, atRisk(test))})`;
      return `${printableValue(holders)}, and cannot ${loss}.`;
    };
    const refuse = (test: Expression, loss: string): Condition =>
      condition(hcl`!${cluster.hasPool(atRisk(test))}`, `${complaint(test, loss)} ${MOVE_STORAGE}`);

    const conditions = [
      refuse(hcl`pool.isOurs && !${isNamed(...pools.map(({ name }) => name))}`, 'be removed'),
      ...pools.flatMap(({ name, zones, workersPerZone, autoscaling }) => {
        const losesZone = hasZoneBeyond(zones.map((zone) => zone.name));
        const shrinks = hcl`${isNamed(name)} && pool.size > ${workersPerZone}`;
        return [
          refuse(hcl`${isNamed(name)} && ${losesZone}`, 'lose a zone'),
          ...(autoscaling ? [] : [refuse(shrinks, `shrink to workersPerZone ${workersPerZone}`)]),
        ];
      }),
    ];

    // IBM's API does not report a pool's minimum, so each new one is checked in the plan that brings it.
    const now = hcl`plantimestamp()`;
    const minimums = new RecordedValue(this, 'minimums', {
      forEach: Object.fromEntries(
        pools.flatMap(({ name, autoscaling }) => (autoscaling ? [[name, autoscaling.min]] : [])),
      ),
      value: now,
      lifetime: hcl`each.value`,
    });
    const mayShrink = hcl`name == each.key && pool.size > each.value`;
    minimums.refuseChange({
      accepts: (since) => hcl`${since} != ${now} || !${cluster.hasPool(atRisk(mayShrink))}`,
      complaint: () => complaint(mayShrink, 'have an autoscaling.min below its size'),
      remedy: MOVE_STORAGE,
    });
    this.passed = [new Checks(this, 'kept', conditions), minimums];
  }
}
