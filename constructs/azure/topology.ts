import { leavesModeOpen } from '../../config/azure-upi/credentials';
import { MASTERS, nameIn } from '../../config/azure-upi/names';
import { plannedSubnets } from '../../config/azure-upi/network';
import { machinesOf, type Role } from '../../config/azure-upi/pools';
import type { AzureUpiConfig } from '../../config/azure-upi/schema';
import {
  countsOf,
  poolSize,
  workerPoolsOf,
  type WorkerPool,
} from '../../config/azure-upi/worker-pools';
import { framed, INTERNET, range, vCpusIn, type Box, type Topology } from '../core/topology';

const PRIVATE_SOURCE =
  /^(10\.|192\.168\.|172\.(1[6-9]|2\d|3[01])\.|f[cd]|VirtualNetwork|AzureLoadBalancer)/i;

const ISSUER = 'the OIDC issuer, with a discovery document and a public key';

/** A line for each of the sources that lies outside private networks. */
export function openedTo(what: string, sources: readonly string[]): string[] {
  return sources
    .filter((source) => !PRIVATE_SOURCE.test(source))
    .map((source) => `${what}, from ${source === '*' ? 'any address' : source}`);
}

function machinesIn(pool: WorkerPool): string {
  const { least, most } = countsOf(pool);
  return `${range(least, most)} × ${pool.type}${pool.spot ? ' spot' : ''}`;
}

/** Each pool's machines, and the vCPUs of all. */
function workerCounts(pools: readonly WorkerPool[]): Record<string, string> {
  return {
    ...Object.fromEntries(pools.map((pool) => [pool.name, machinesIn(pool)])),
    vCPUs: vCpusIn(pools.map(poolSize)),
  };
}

function networkBox(config: AzureUpiConfig): Box {
  const { installConfig } = config;
  const { type, zones } = machinesOf(installConfig, 'master');
  const masters = framed(
    MASTERS.map((name, position) => ({ name, zone: zones[position % zones.length] })),
    ({ zone }) => (zone ? `Zone ${zone}` : "The installer's zones"),
    (inZone) => inZone.map(({ name }) => ({ label: `${name}: ${type}` })),
  );
  const pools = workerPoolsOf(config);
  const boxOf = (pool: WorkerPool): Box => ({
    label: `${pool.name}: ${machinesIn(pool)}${pool.zones.length > 0 ? `, zones ${pool.zones.join(' ')}` : ''}`,
  });
  const apart = framed(
    pools.filter((pool) => pool.subnet),
    (pool) => `Subnet ${pool.subnet}, existing`,
    (inside) => inside.map(boxOf),
  );
  const together = pools.filter((pool) => !pool.subnet).map(boxOf);
  const created = installConfig.platform.azure.virtualNetwork ? [] : plannedSubnets(config);
  const subnet = (role: Role, title: string, parts: Box[]): Box => {
    const ranges = created.flatMap((one) => (one.role === role ? one.ranges : []));
    return { id: role, label: `${title} subnet, ${ranges.join(' ') || 'existing'}`, parts };
  };
  return {
    label: 'Virtual network',
    parts: [
      subnet('master', 'Control plane', masters),
      subnet('worker', 'Compute', together),
      ...apart,
    ],
  };
}

/** The cluster as `review` draws it. Security rules are left to `review`, which sees the user's too. */
export function topologyOf(config: AzureUpiConfig): Topology {
  const { publish, platform } = config.installConfig;
  const internal = { id: 'internal', label: 'Internal load balancer' };
  const external = { id: 'public', label: 'Public load balancer' };
  const toMasters = [internal.id, 'master', '6443, 22623'] as const;
  const linked = config.privateDnsLinks.map((id) => ({ label: nameIn(id) }));
  const hubs =
    linked.length > 0 ? [{ label: 'Linked to the private DNS zone', parts: linked }] : [];
  const inside = {
    open: leavesModeOpen(config.installConfig) ? [ISSUER] : [],
    boxes: [internal, networkBox(config), ...hubs],
    links: [toMasters],
    workers: workerCounts(workerPoolsOf(config)),
  };
  if (publish === 'External') {
    return {
      ...inside,
      boxes: [INTERNET, external, ...inside.boxes],
      links: [
        ['internet', external.id],
        [external.id, 'worker', '80, 443'],
        [external.id, 'master', '6443'],
        toMasters,
      ],
      open: [
        ...inside.open,
        'the console and routes',
        ...openedTo('SSH to the bootstrap machine', config.bootstrap.sshSourceRanges ?? []),
      ],
    };
  }
  if (platform.azure.outboundType === 'UserDefinedRouting') return inside;
  return {
    ...inside,
    boxes: [external, ...inside.boxes],
    links: [[external.id, 'master', 'outbound'], toMasters],
  };
}
