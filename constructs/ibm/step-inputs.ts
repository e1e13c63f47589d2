import type { Taint } from '../../config/ibm-roks/pool-schema';

export interface AccountTarget {
  readonly region: string;
  readonly resourceGroupId: string;
}

/** What every step on a cluster is told. */
export interface ClusterTarget extends AccountTarget {
  readonly clusterId: string;
  readonly endpointType: string;
  /** Durations such as `1h30m`. */
  readonly timeouts: { readonly workers: string; readonly checks: string };
}

export interface VpcTarget {
  readonly region: string;
  readonly vpcId: string;
}

export interface RootKey {
  readonly instanceId: string;
  readonly keyId: string;
  readonly accountId?: string;
}

export interface CheckUpgradeInput extends AccountTarget {
  readonly clusterName: string;
  readonly version: string;
}

interface SwitchInput extends ClusterTarget {
  /** Whether this deploy created the cluster, and so has sent the setting with it. */
  readonly isNew: boolean;
}

export interface OutboundProtectionInput extends SwitchInput {
  readonly enabled: boolean;
}

export interface EnableKmsInput extends SwitchInput {
  readonly kms: RootKey & { readonly privateEndpoint: boolean };
}

export interface PoolsInput extends ClusterTarget {
  readonly pools: readonly string[];
}

export interface SetTaintsInput extends ClusterTarget {
  readonly pools: readonly { readonly name: string; readonly taints: readonly Taint[] }[];
}

export interface SetLabelsInput extends ClusterTarget {
  readonly pool: string;
  readonly labels: Readonly<Record<string, string>>;
}

export interface PoolSize {
  readonly name: string;
  /** Per zone. Left out for an autoscaled pool. */
  readonly size?: number;
}

export interface SettlePoolsInput extends ClusterTarget {
  readonly pools: readonly PoolSize[];
}

export interface SettleAddonsInput extends ClusterTarget {
  readonly listed: readonly string[];
  /** Those of the listed that have no resource. */
  readonly builtIn: readonly { readonly name: string; readonly version?: string }[];
  readonly removeUnlisted: boolean;
  readonly keepStorage: boolean;
}

export interface AutoscaledPool {
  readonly name: string;
  readonly minSize: number;
  readonly maxSize: number;
}

export interface AutoscalerInput extends ClusterTarget {
  readonly pools: readonly AutoscaledPool[];
  readonly settings: Readonly<Record<string, string>>;
}

export interface ConsoleInput extends ClusterTarget {
  readonly enabled: boolean;
}

export type GroupTarget = 'loadBalancers' | 'masterGateway' | 'apiGateway' | 'registryGateway';

export interface SecurityGroupInput extends ClusterTarget {
  readonly vpcId: string;
  readonly target: GroupTarget;
  readonly securityGroup: string;
}

export type TagType = 'user' | 'access';

interface TaggedResources {
  readonly region: string;
  readonly crns: readonly string[];
}

export interface AttachTagsInput extends TaggedResources {
  readonly tags: Readonly<Record<TagType, readonly string[]>>;
  readonly areVpcParts: boolean;
}

export interface DetachTagInput extends TaggedResources {
  readonly type: TagType;
  readonly tag: string;
}

/** The names that IBM Cloud gives to the endpoint gateways that it creates for a cluster. */
export function gatewayNames(
  clusterId: string,
  vpcId: string,
): Record<Exclude<GroupTarget, 'loadBalancers'>, string> {
  return {
    masterGateway: `iks-${clusterId}`,
    apiGateway: `iks-api-${vpcId}`,
    registryGateway: `iks-registry-${vpcId}`,
  };
}

/** The record of when the state began. `recover` adopts nothing that is older. */
export const FIRST_DEPLOY = 'first_deploy';
