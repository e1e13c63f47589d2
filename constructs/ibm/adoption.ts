import type { TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import { DataIbmContainerVpcWorkerPool } from '../../.gen/providers/ibm/data-ibm-container-vpc-worker-pool';
import type { IbmRoksConfig } from '../../config/ibm-roks';
import { DEFAULT_POOL } from '../../config/ibm-roks/pools';
import { addImports } from '../core/moves';
import { TerraformData } from '../core/terraform-data';
import {
  addressOf,
  condition,
  hcl,
  quoted,
  type Condition,
  type Expression,
} from '../core/expression';
import type { PoolSpec } from './pool-spec';
import { isNamed, type RunningCluster } from './running-cluster';
import type { IngressSecrets } from './secrets-manager';
import type { WorkerPool } from './worker-pool';

export interface AdoptionProps {
  readonly ids: NonNullable<IbmRoksConfig['adopt']>;
  readonly cluster: TerraformResource;
  readonly running: RunningCluster;
  readonly pools: readonly WorkerPool[];
  readonly cosAddress: string;
  readonly restriction?: TerraformResource;
  readonly secrets?: IngressSecrets;
}

/** Imports a running cluster, provided that the file describes its pools as they run. */
export class Adoption extends Construct {
  constructor(scope: Construct, id: string, props: AdoptionProps) {
    super(scope, id);
    const { ids, secrets } = props;
    const imports: { to: string; id: string }[] = [];
    const add = (to: TerraformResource | undefined, importId: string | undefined): void => {
      if (to && importId) imports.push({ to: addressOf(to), id: importId });
    };
    add(props.cluster, ids.clusterId);
    add(props.restriction, ids.contextRestrictionId);
    add(secrets?.instance, ids.secretsManagerId);
    add(secrets?.authorization, ids.secretsManagerAuthorizationId);
    if (ids.cosInstanceCrn) imports.push({ to: props.cosAddress, id: ids.cosInstanceCrn });

    const poolIds = new Map(Object.entries(ids.workerPools));
    const precondition: Condition[] = [];
    for (const pool of props.pools) {
      const { name } = pool.spec;
      // Older states have no resource for the default pool, and so neither its ID nor its size.
      if (!poolIds.has(name) && name !== DEFAULT_POOL) continue;
      const live = new DataIbmContainerVpcWorkerPool(this, `pool_${pool.node.id}`, {
        cluster: ids.clusterId,
        workerPoolName: name,
      });
      add(pool, `${ids.clusterId}/${poolIds.get(name) ?? live.id}`);
      precondition.push(...runsAsWritten(pool.spec, hcl`${live}`, props.running));
    }
    if (precondition.length > 0) new TerraformData(this, 'check', { lifecycle: { precondition } });
    addImports(this, imports);
  }
}

function runsAsWritten(pool: PoolSpec, live: Expression, cluster: RunningCluster): Condition[] {
  const path = `workerPools[${pool.name}]`;
  const remedy = 'Write it as it runs, deploy, remove adopt, and only then edit it.';
  const zones = hcl`join(", ", sort(distinct(${live}.zones[*].name)))`;
  const written = pool.zones.map(({ name }) => name).sort();
  const sameZones = condition(
    hcl`${zones} == ${quoted(written.join(', '))}`,
    `${path}.subnets differs from the running pool, which is in ${zones}. ${remedy}`,
  );
  const sameSize = condition(
    hcl`${live}.worker_count == ${pool.workersPerZone}`,
    `${path}.workersPerZone differs from the running pool, which has ${hcl`${live}.worker_count`}. ${remedy}`,
  );
  const notEntitled = condition(
    hcl`!${cluster.hasPool(hcl`${isNamed(pool.name)} && pool.isEntitled`)}`,
    `${path}.entitlement differs from the running pool, which has one. Write it as it runs.`,
  );
  return [
    sameZones,
    ...(pool.autoscaling ? [] : [sameSize]),
    ...(pool.entitlement ? [] : [notEntitled]),
  ];
}
