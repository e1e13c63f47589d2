import { gatewayNames } from '../../../constructs/ibm/names';
import {
  groupTarget,
  type GroupTarget,
  type SecurityGroupInput,
} from '../../../constructs/ibm/step-inputs';
import { unlessStatus } from '../../support/request';
import { IbmSession } from './session';
import { waitFor } from '../../support/wait';

export interface VpcResource {
  readonly id: string;
  readonly name: string;
  readonly vpc?: { readonly id: string };
  readonly security_groups?: readonly { readonly id: string }[];
  /** Of a subnet. */
  readonly ipv4_cidr_block?: string;
  /** Of a load balancer. */
  readonly provisioning_status?: string;
  /** Of a load balancer. Network load balancers of older kinds take no groups. */
  readonly security_groups_supported?: boolean;
}

const kindOf = (target: GroupTarget): string =>
  target === 'loadBalancers' ? 'load_balancers' : 'endpoint_gateways';

const listTargets = (session: IbmSession, target: GroupTarget): Promise<VpcResource[]> =>
  session.list<VpcResource>('vpc', `/${kindOf(target)}`, kindOf(target));

/** The load balancers or the endpoint gateway that IBM Cloud created for the cluster. */
function ofCluster(
  all: readonly VpcResource[],
  { target, clusterId, vpcId }: Pick<SecurityGroupInput, 'target' | 'clusterId' | 'vpcId'>,
): VpcResource[] {
  return all.filter(({ name, security_groups_supported: takesGroups = true }) =>
    target === 'loadBalancers'
      ? name.includes(clusterId) && takesGroups
      : name === gatewayNames(clusterId, vpcId)[target],
  );
}

/** For each kind of target, the groups that every one of them has. */
export async function attachedGroups(
  session: IbmSession,
  cluster: Pick<SecurityGroupInput, 'clusterId' | 'vpcId'>,
): Promise<Record<GroupTarget, string[]>> {
  const [balancers, gateways] = await Promise.all([
    listTargets(session, 'loadBalancers'),
    listTargets(session, 'masterGateway'),
  ]);
  const entries = groupTarget.options.map((target) => {
    const [first = [], ...others] = ofCluster(target === 'loadBalancers' ? balancers : gateways, {
      ...cluster,
      target,
    }).map(({ security_groups: groups = [] }) => groups.map(({ id }) => id));
    return [target, first.filter((id) => others.every((ids) => ids.includes(id)))];
  });
  return Object.fromEntries(entries) as Record<GroupTarget, string[]>;
}

export async function setMembership(
  input: SecurityGroupInput,
  wanted: 'attached' | 'detached',
): Promise<void> {
  const { securityGroup, target } = input;
  const session = new IbmSession(input.region);
  const done = new Set<string>();
  await waitFor(`${securityGroup} to be ${wanted}`, input.timeouts.checks, async () => {
    const found = ofCluster(await listTargets(session, target), input);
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
