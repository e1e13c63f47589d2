import type { OldState } from './state';
import type { Deployment } from './state-resources';

/**
 * A note on what the cluster needs and the old state keeps, because the module's caller made it.
 * IBM's solutions make the VPC or the root keys, and force the keys' deletion on destroy.
 */
export function stillInUse(state: OldState, deployment: Deployment): string[] {
  const { module, cluster, pools, ingress } = deployment;
  const ids = [
    cluster.vpc_id,
    cluster.cos_instance_crn,
    ...cluster.kms_config.flatMap(({ crk_id, instance_id }) => [crk_id, instance_id]),
    ...[cluster, ...pools].flatMap(({ crk, kms_instance_id, zones, security_groups = [] }) => [
      crk,
      kms_instance_id,
      ...zones.map(({ subnet_id }) => subnet_id),
      ...security_groups,
    ]),
    ingress?.instance_crn,
    ingress?.secret_group_id,
  ].filter((id) => id !== undefined);
  const holders = state.holdersOf(ids).filter((address) => !address.startsWith(module));
  if (holders.length === 0) return [];
  return [
    `The cluster needs these, which this file does not take over: ${holders.join(', ')}. Never destroy them with the old configuration: keep their code, or retire the old state without a destroy.`,
  ];
}
