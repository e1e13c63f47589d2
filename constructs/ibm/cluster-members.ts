import type { ContainerVpcCluster } from '../../.gen/providers/ibm/container-vpc-cluster';
import type { ContainerVpcWorkerPool } from '../../.gen/providers/ibm/container-vpc-worker-pool';
import { ClusterConstruct } from '../core/cluster';
import { gatewayNames, type GatewayNames } from './names';

export interface RoksSubnet {
  readonly zone: string;
  readonly id: string;
}

export interface RoksPool {
  /** `<cluster ID>/<pool ID>`. */
  readonly id: string;
  readonly workerPoolId: string;
  readonly flavor: string;
  readonly subnets: readonly RoksSubnet[];
  readonly resource: ContainerVpcWorkerPool;
}

export interface RoksAddresses {
  /** The API, at the cluster's default endpoint. */
  readonly api: string;
  readonly publicApi: string;
  readonly privateApi: string;
  /** The API, through the VPC's endpoint gateway. */
  readonly vpeApi: string;
  /** The domain of the routes. */
  readonly ingress: string;
}

/** The commonly read attributes of the provider's resource, under the provider's names. */
export abstract class RoksAttributes extends ClusterConstruct<'ibm-roks'> {
  /** The provider's resource, with all its attributes. */
  abstract readonly resource: ContainerVpcCluster;

  get addresses(): RoksAddresses {
    return {
      api: this.masterUrl,
      publicApi: this.publicServiceEndpointUrl,
      privateApi: this.privateServiceEndpointUrl,
      vpeApi: this.vpeServiceEndpointUrl,
      ingress: this.ingressHostname,
    };
  }

  /** The names of the endpoint gateways that IBM Cloud creates for the cluster. */
  get gatewayNames(): GatewayNames {
    return gatewayNames(this.id, this.vpcId);
  }

  /** Lets `dependsOn` take the cluster. That waits for its creation; `ready` waits for all. */
  get fqn(): string {
    return this.resource.fqn;
  }

  get id(): string {
    return this.resource.id;
  }

  get crn(): string {
    return this.resource.crn;
  }

  get name(): string {
    return this.resource.name;
  }

  get state(): string {
    return this.resource.state;
  }

  get kubeVersion(): string {
    return this.resource.kubeVersion;
  }

  get masterStatus(): string {
    return this.resource.masterStatus;
  }

  get resourceGroupId(): string {
    return this.resource.resourceGroupId;
  }

  get resourceGroupName(): string {
    return this.resource.resourceGroupName;
  }

  get vpcId(): string {
    return this.resource.vpcId;
  }

  get podSubnet(): string {
    return this.resource.podSubnet;
  }

  get serviceSubnet(): string {
    return this.resource.serviceSubnet;
  }

  get ingressHostname(): string {
    return this.resource.ingressHostname;
  }

  get ingressSecret(): string {
    return this.resource.ingressSecret;
  }

  get masterUrl(): string {
    return this.resource.masterUrl;
  }

  get publicServiceEndpointUrl(): string {
    return this.resource.publicServiceEndpointUrl;
  }

  get privateServiceEndpointUrl(): string {
    return this.resource.privateServiceEndpointUrl;
  }

  get vpeServiceEndpointUrl(): string {
    return this.resource.vpeServiceEndpointUrl;
  }
}
