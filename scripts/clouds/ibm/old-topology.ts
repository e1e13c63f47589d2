import { attributesOf, type Instance } from '../../review/instances';
import { framed, INTERNET, type Topology } from '../../../constructs/core/topology';

interface Cluster {
  readonly name: string;
  readonly disable_public_service_endpoint?: boolean;
  readonly disable_outbound_traffic_protection?: boolean;
}

interface Pool {
  readonly worker_pool_name: string;
  readonly flavor: string;
  readonly worker_count: number;
  readonly zones: readonly { readonly name: string; readonly subnet_id: string }[];
}

interface Autoscaler {
  readonly pools: readonly { name: string; minSize: number; maxSize: number }[];
}

export function ibmTopology(instances: readonly Instance[]): Topology | undefined {
  const [cluster] = attributesOf<Cluster>(instances, 'ibm_container_vpc_cluster');
  if (!cluster) return undefined;
  const pools = attributesOf<Pool>(instances, 'ibm_container_vpc_worker_pool');
  const autoscaler = instances.find(({ step }) => step?.command === 'ibm/configure-autoscaler')
    ?.attributes.input as Autoscaler | undefined;
  const size = (pool: Pool, zones: number): string => {
    const range = autoscaler?.pools.find(({ name }) => name === pool.worker_pool_name);
    return range
      ? `${range.minSize * zones} to ${range.maxSize * zones}`
      : String(pool.worker_count * zones);
  };
  const subnetLabel = (id: string): string =>
    String(instances.find(({ address }) => id === `\${${address}.id}`)?.attributes.name ?? id);

  const placed = pools.flatMap((pool) => pool.zones.map((zone) => ({ pool, zone })));
  const zones = framed(
    placed,
    ({ zone }) => zone.name,
    (inZone) =>
      framed(
        inZone,
        ({ zone }) => subnetLabel(zone.subnet_id),
        (inSubnet) =>
          inSubnet.map(({ pool }) => ({
            label: `${pool.worker_pool_name}: ${size(pool, 1)} × ${pool.flavor}`,
          })),
      ),
  );

  const isPublic = !cluster.disable_public_service_endpoint;
  const rules = attributesOf<{ enforcement_mode?: string }>(instances, 'ibm_cbr_rule');
  const isRestricted = rules.some((rule) => rule.enforcement_mode === 'enabled');
  return {
    boxes: [
      ...(isPublic ? [INTERNET] : []),
      { id: 'master', label: `${cluster.name}: control plane, run by IBM` },
      { id: 'ingress', label: `${isPublic ? 'Public' : 'Private'} ingress load balancer` },
      { id: 'vpc', label: 'VPC', parts: zones },
    ],
    links: [
      ...(isPublic
        ? ([
            ['internet', 'master', 'API'],
            ['internet', 'ingress', '80, 443'],
          ] as const)
        : []),
      ['master', 'vpc'],
      ['ingress', 'vpc'],
    ],
    workers: Object.fromEntries(
      pools.map((pool) => [pool.worker_pool_name, size(pool, pool.zones.length)]),
    ),
    open: [
      ...(isPublic ? ['the console and routes'] : []),
      ...(isPublic && !isRestricted ? ['the API, from any address'] : []),
      ...(cluster.disable_outbound_traffic_protection ? ['outbound traffic from the workers'] : []),
    ],
  };
}
