import type { IbmRoksConfig, Subnet } from '../../config/ibm-roks';
import { subnetName } from '../../config/ibm-roks/check-network';
import { poolSize } from '../../config/ibm-roks/pools';
import type { PoolSize } from '../../config/workers';
import { framed, INTERNET, range, vCpusIn, type Box, type Topology } from '../core/topology';

const workersIn = ({ least, most }: PoolSize): string => range(least, most);

function zoneBoxes(config: IbmRoksConfig, isSample: (id: string) => boolean): Box[] {
  const subnetLabel = ({ id, group, zone }: Subnet): string => {
    if (!id) return subnetName(config.vpcName ?? '', group ?? '', zone);
    return isSample(id) ? (group ?? 'Subnet') : id;
  };
  const placed = config.workerPools.flatMap((pool) =>
    pool.subnets.map((subnet) => ({ pool, subnet })),
  );
  return framed(
    placed,
    ({ subnet }) => subnet.zone,
    (inZone) =>
      framed(
        inZone,
        ({ subnet }) => subnetLabel(subnet),
        (inSubnet) =>
          inSubnet.map(({ pool }) => ({
            label: `${pool.name}: ${workersIn(poolSize(pool, 1))} × ${pool.flavor}`,
          })),
      ),
  );
}

/** What `review` draws. `isSample` tells the IDs that only stand for a reference. */
export function roksTopology(config: IbmRoksConfig, isSample: (id: string) => boolean): Topology {
  const isPublic = config.publicEndpoint;
  const isRestricted = config.contextRestriction?.enforcement === 'enabled';
  const sizes = config.workerPools.map((pool) => poolSize(pool));
  const fromInternet = [
    ['internet', 'master', 'API'],
    ['internet', 'ingress', '80, 443'],
  ] as const;
  return {
    boxes: [
      ...(isPublic ? [INTERNET] : []),
      { id: 'master', label: `${config.name}: control plane, run by IBM` },
      { id: 'ingress', label: `${isPublic ? 'Public' : 'Private'} ingress load balancer` },
      { id: 'vpc', label: 'VPC', parts: zoneBoxes(config, isSample) },
    ],
    links: [...(isPublic ? fromInternet : []), ['master', 'vpc'], ['ingress', 'vpc']],
    workers: {
      ...Object.fromEntries(sizes.map((size) => [size.name, workersIn(size)])),
      vCPUs: vCpusIn(sizes),
    },
    open: [
      ...(isPublic ? ['the console and routes'] : []),
      ...(isPublic && !isRestricted ? ['the API, from any address'] : []),
      ...(config.outboundTrafficProtection ? [] : ['outbound traffic from the workers']),
    ],
  };
}
