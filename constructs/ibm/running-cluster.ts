import { Construct } from 'constructs';
import type { ContainerVpcCluster } from '../../.gen/providers/ibm/container-vpc-cluster';
import { hcl, quoted, type Expression } from '../core/expression';
import { Observation } from '../core/observation';
import { ibmReads, type SeenCluster } from './reads';
import type { ClusterTarget } from './step-inputs';

export interface RunningClusterProps extends Omit<ClusterTarget, 'clusterId' | 'resourceGroupId'> {
  readonly resource: ContainerVpcCluster;
}

/**
 * A cluster as the constructs on top of it see it. The expressions tell how it is before the
 * deploy, from one read of IBM's API in each plan. That read never logs in to the cluster.
 */
export class RunningCluster extends Construct {
  readonly resource: ContainerVpcCluster;
  readonly target: ClusterTarget;
  /** In `replace_triggered_by`, it replaces a resource along with the cluster. */
  readonly replaceTrigger: string;
  readonly seen: (part: keyof SeenCluster) => Expression;

  constructor(scope: Construct, id: string, { resource, ...target }: RunningClusterProps) {
    super(scope, id);
    const ids = { clusterId: resource.id, resourceGroupId: resource.resourceGroupId };
    this.resource = resource;
    this.target = { ...target, ...ids };
    this.replaceTrigger = hcl`${resource}.id`.code;
    const live = new Observation(this, 'live', {
      read: ibmReads.cluster,
      input: { ...ids, region: target.region, vpcId: resource.vpcId },
    });
    this.seen = (part) => live.seen(part);
  }

  /** A list with `value` for each running pool that passes `test`. Both may use `name` and `pool`. */
  fromPools(value: Expression, test: Expression): Expression {
    return hcl`[for name, pool in ${this.seen('pools')} : ${value} if ${test}]`;
  }

  /** Whether a running pool passes `test`, which may use `name` and `pool`. */
  hasPool(test: Expression): Expression {
    return hcl`(length(${this.fromPools(hcl`name`, test)}) > 0)`;
  }
}

/** For `fromPools` and `hasPool`. */
export const isNamed = (...names: string[]): Expression =>
  hcl`contains(${names.map(quoted)}, name)`;

export const hasZoneBeyond = (zones: readonly string[]): Expression =>
  hcl`length(setsubtract(keys(pool.subnets), ${zones.map(quoted)})) > 0`;
