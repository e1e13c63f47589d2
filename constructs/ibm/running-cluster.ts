import { TerraformLocal } from 'cdktf';
import { Construct } from 'constructs';
import type { ContainerVpcCluster } from '../../.gen/providers/ibm/container-vpc-cluster';
import { DataIbmContainerAddons } from '../../.gen/providers/ibm/data-ibm-container-addons';
import { DataIbmContainerVpcCluster } from '../../.gen/providers/ibm/data-ibm-container-vpc-cluster';
import { addressOf, named } from '../core/expressions';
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
  readonly versionExpression: string;
  readonly poolNamesExpression: string;
  /** For `replace_triggered_by`. */
  readonly idExpression: string;
  private readonly id: string;

  constructor(scope: Construct, id: string, { resource, ...target }: RunningClusterProps) {
    super(scope, id);
    this.resource = resource;
    this.target = { ...target, clusterId: resource.id, resourceGroupId: resource.resourceGroupId };
    this.idExpression = `${addressOf(resource)}.id`;
    // Terraform puts off a look-up that refers directly to a resource with pending changes.
    this.id = new TerraformLocal(this, 'id', resource.id).asString;
    const live = new DataIbmContainerVpcCluster(this, 'cluster', { name: this.id });
    this.versionExpression = `${addressOf(live)}.kube_version`;
    this.poolNamesExpression = `${addressOf(live)}.worker_pools[*].name`;
  }

  /** Adds a look-up, and returns an expression for the installed add-ons by name. */
  lookUpAddons(): string {
    const live = new DataIbmContainerAddons(this, 'addons', { cluster: this.id });
    const list = `${addressOf(live)}.addons`;
    const byName = `\${{ for addon in coalesce(${list}, []) : addon.name => addon }}`;
    return named(this, 'installed', byName);
  }
}
