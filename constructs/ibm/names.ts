import type { GroupTarget } from './step-inputs';

export type GatewayNames = Record<Exclude<GroupTarget, 'loadBalancers'>, string>;

/** The names that IBM Cloud gives to the endpoint gateways that it creates for a cluster. */
export function gatewayNames(clusterId: string, vpcId: string): GatewayNames {
  return {
    masterGateway: `iks-${clusterId}`,
    apiGateway: `iks-api-${vpcId}`,
    registryGateway: `iks-registry-${vpcId}`,
  };
}

/** The ID of the record of when a cluster's first deploy began. Its own ID is that of the state. */
export const FIRST_DEPLOY = 'first_deploy';
