import { Construct } from 'constructs';
import type { ContainerVpcCluster } from '../../.gen/providers/ibm/container-vpc-cluster';
import { DataIbmContainerAddons } from '../../.gen/providers/ibm/data-ibm-container-addons';
import { DataIbmContainerVpcCluster } from '../../.gen/providers/ibm/data-ibm-container-vpc-cluster';
import { hcl, localValue, type Expression } from '../core/expression';
import type { ClusterTarget } from './step-inputs';

export interface RunningClusterProps extends Omit<ClusterTarget, 'clusterId' | 'resourceGroupId'> {
  readonly resource: ContainerVpcCluster;
}

/**
 * A cluster as the constructs on top of it see it. The expressions tell how it is before the
 * deploy, which lets a plan refuse an edit. They ask IBM's API and never log in to the cluster.
 */
export class RunningCluster extends Construct {
  readonly resource: ContainerVpcCluster;
  readonly target: ClusterTarget;
  readonly liveVersion: Expression;
  readonly livePoolNames: Expression;
  /** In `replace_triggered_by`, it replaces a resource along with the cluster. */
  readonly replaceTrigger: string;
  private readonly id: string;

  constructor(scope: Construct, id: string, { resource, ...target }: RunningClusterProps) {
    super(scope, id);
    this.resource = resource;
    this.target = { ...target, clusterId: resource.id, resourceGroupId: resource.resourceGroupId };
    this.replaceTrigger = hcl`${resource}.id`.code;
    // Terraform puts off a look-up that refers directly to a resource with pending changes.
    this.id = String(localValue(this, 'id', resource.id));
    const live = new DataIbmContainerVpcCluster(this, 'cluster', { name: this.id });
    this.liveVersion = hcl`${live}.kube_version`;
    this.livePoolNames = hcl`${live}.worker_pools[*].name`;
  }

  /** Adds a look-up, and returns an expression for the installed add-ons by name. */
  lookUpAddons(): Expression {
    const live = new DataIbmContainerAddons(this, 'addons', { cluster: this.id });
    const byName = hcl`{ for addon in coalesce(${live}.addons, []) : addon.name => addon }`;
    return localValue(this, 'installed', byName);
  }
}
