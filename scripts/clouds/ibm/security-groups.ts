import { gatewayNames } from '../../../constructs/ibm/names';
import type { SecurityGroupInput } from '../../../constructs/ibm/step-inputs';
import { unlessStatus } from './request';
import { IbmSession } from './session';
import { waitFor } from './wait';

export interface VpcResource {
  readonly id: string;
  readonly name: string;
  readonly created_at: string;
  readonly vpc?: { readonly id: string };
  /** Of a load balancer. */
  readonly provisioning_status?: string;
  /** Of a load balancer. Network load balancers of older kinds take no groups. */
  readonly security_groups_supported?: boolean;
}

/** The load balancers or the endpoint gateway that IBM Cloud created for the cluster. */
async function findTargets(
  session: IbmSession,
  { target, clusterId, vpcId }: SecurityGroupInput,
): Promise<VpcResource[]> {
  const kind = target === 'loadBalancers' ? 'load_balancers' : 'endpoint_gateways';
  const all = await session.list<VpcResource>('vpc', `/${kind}`, kind);
  return all.filter(({ name, security_groups_supported: takesGroups = true }) =>
    target === 'loadBalancers'
      ? name.includes(clusterId) && takesGroups
      : name === gatewayNames(clusterId, vpcId)[target],
  );
}

export async function setMembership(
  input: SecurityGroupInput,
  wanted: 'attached' | 'detached',
): Promise<void> {
  const { securityGroup, target } = input;
  const session = new IbmSession(input.region);
  const done = new Set<string>();
  await waitFor(`${securityGroup} to be ${wanted}`, input.timeouts.checks, async () => {
    const found = await findTargets(session, input);
    if (found.length === 0 && wanted === 'attached') return `the cluster has no ${target} yet`;
    for (const { id, name, provisioning_status: status = '' } of found) {
      if (done.has(id)) continue;
      // A load balancer takes one change at a time, and other groups are attached alongside.
      if (status.endsWith('pending')) return `${name} is ${status}`;
      const path = `/security_groups/${securityGroup}/targets/${id}`;
      const change =
        wanted === 'attached'
          ? session.call('vpc', path, { method: 'PUT' })
          : unlessStatus(404, session.call('vpc', path, { method: 'DELETE' })).then(() => true);
      if (!(await unlessStatus(409, Promise.resolve<unknown>(change)))) return `${name} is busy`;
      done.add(id);
    }
    return undefined;
  });
}
