import { overlaps } from '../../../../config/cidr';
import type { IbmRoksConfig, Subnet } from '../../../../config/ibm-roks';
import type { ClusterInfo } from '../cluster-api';
import { json, unlessStatus } from '../../../support/request';
import type { VpcResource } from '../security-groups';
import type { IbmSession } from '../session';
import { forEach, problem, warning, type Check, type Finding } from '../../../doctor/check';
import type { SubnetInfo } from './account';

/** The config, with the samples that stand in it for references. These cannot be looked up. */
type Declared = IbmRoksConfig & { readonly samples: readonly string[] };

const mayLieInVpc = ({ vpcId, samples }: Declared, actual?: string): boolean =>
  actual === vpcId || samples.includes(vpcId ?? '');

const read = <Item>(session: IbmSession, path: string): Promise<Item | undefined> =>
  unlessStatus(404, json<Item>(session.call('vpc', path)));

function addressFindings({ workerPools }: IbmRoksConfig, found: SubnetInfo): Finding[] {
  const { id, available_ipv4_address_count: free } = found;
  const pools = workerPools.filter(({ subnets }) => subnets.some((subnet) => subnet.id === id));
  const atStart = pools.reduce((sum, pool) => sum + pool.workersPerZone, 0);
  const atMost = pools.reduce(
    (sum, pool) => sum + (pool.autoscaling?.max ?? pool.workersPerZone),
    0,
  );
  if (free >= atMost) return [];
  const message = `The subnet ${id} has ${free} free addresses for up to ${atMost} workers.`;
  return [(free < atStart ? problem : warning)(message, 'Use a larger subnet, or fewer workers.')];
}

function placeFindings(config: Declared, { id, zone, cidr }: Subnet, found: SubnetInfo): Finding[] {
  const range = found.ipv4_cidr_block;
  const findings: Finding[] = [];
  const report = (text: string, remedy: string): number =>
    findings.push(problem(`The subnet ${id} ${text}.`, remedy));
  if (!mayLieInVpc(config, found.vpc.id))
    report(`belongs to the VPC ${found.vpc.id}`, 'Use a subnet of vpcId.');
  if (found.zone.name !== zone)
    report(`lies in ${found.zone.name}, not in ${zone}`, 'Correct its zone.');
  if (cidr && cidr !== range) report(`has the range ${range}, not ${cidr}`, 'Correct its cidr.');
  for (const key of ['podSubnet', 'serviceSubnet'] as const) {
    const own = config[key];
    if (own && overlaps(own, range)) report(`(${range}) overlaps ${key}`, `Choose another ${key}.`);
  }
  return findings;
}

function subnetFindings(session: IbmSession, config: Declared, isNew: boolean): Promise<Finding[]> {
  const subnets = config.workerPools
    .flatMap((pool) => pool.subnets)
    .filter(({ id }) => id && !config.samples.includes(id));
  const distinct = new Map(subnets.map((subnet) => [`${subnet.id} ${subnet.zone}`, subnet]));
  return forEach(distinct.values(), async (subnet) => {
    const found = await read<SubnetInfo>(session, `/subnets/${subnet.id}`);
    if (!found) {
      return [
        problem(
          `${config.region} has no subnet ${subnet.id}.`,
          'Choose one from: ibmcloud is subnets',
        ),
      ];
    }
    // The workers of a running cluster already hold their addresses.
    return [
      ...placeFindings(config, subnet, found),
      ...(isNew ? addressFindings(config, found) : []),
    ];
  });
}

function securityGroupFindings(session: IbmSession, config: Declared): Promise<Finding[]> {
  const lists = config.securityGroups;
  const ids = [...Object.values(lists), ...config.workerPools.map((pool) => pool.securityGroups)];
  return forEach(new Set(ids.flat().filter((id) => !config.samples.includes(id))), async (id) => {
    const found = await read<VpcResource>(session, `/security_groups/${id}`);
    if (found && mayLieInVpc(config, found.vpc?.id)) return [];
    const message = `The security group ${id} ${found ? 'belongs to another VPC' : 'does not exist'}.`;
    return [problem(message, "Choose one of the cluster's VPC from: ibmcloud is security-groups")];
  });
}

async function vpcFindings(
  session: IbmSession,
  { vpcId, vpcName, region, samples }: Declared,
): Promise<Finding[]> {
  if (vpcId) {
    if (samples.includes(vpcId) || (await read(session, `/vpcs/${vpcId}`))) return [];
    return [problem(`${region} has no VPC ${vpcId}.`, 'Choose one from: ibmcloud is vpcs')];
  }
  const all = await session.list<VpcResource>('vpc', '/vpcs', 'vpcs');
  if (!all.some(({ name }) => name === vpcName)) return [];
  return [
    warning(
      `A VPC named ${vpcName} exists in ${region}.`,
      'Unless this stack created it, choose another vpcName.',
    ),
  ];
}

export function networkCheck(
  session: IbmSession,
  config: IbmRoksConfig,
  samples: readonly string[],
  existing: () => Promise<ClusterInfo | undefined>,
): Check {
  const declared = { ...config, samples };
  return {
    title: 'VPC',
    run: () => vpcFindings(session, declared),
    dependents: [
      { title: 'Subnets', run: async () => subnetFindings(session, declared, !(await existing())) },
      { title: 'Security groups', run: () => securityGroupFindings(session, declared) },
    ],
  };
}
