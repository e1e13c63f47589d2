import { portsToOpen, type ExistingNetwork } from '../../../config/azure-upi/network';
import type { AzureUpiConfig } from '../../../config/azure-upi/schema';
import { API } from './api-versions';
import type { Arm } from './arm';

type NetworkSettings = Pick<AzureUpiConfig, 'installConfig' | 'subnetSecurityGroup' | 'infraID'>;

interface Subnet {
  readonly properties: {
    readonly networkSecurityGroup?: { readonly id: string };
    readonly routeTable?: object;
    readonly natGateway?: object;
  };
}

interface Rule {
  readonly direction: string;
  readonly access: string;
  readonly destinationPortRange?: string;
  readonly destinationPortRanges?: readonly string[];
}

function admits(rule: Rule, port: number): boolean {
  const ranges = [rule.destinationPortRange ?? [], rule.destinationPortRanges ?? []].flat();
  const covers = (range: string): boolean => {
    const [first = NaN, last = first] = range.split('-').map(Number);
    return range === '*' || (first <= port && port <= last);
  };
  return rule.direction === 'Inbound' && rule.access === 'Allow' && ranges.some(covers);
}

async function closedPorts(arm: Arm, ports: number[], groupId?: string): Promise<number[]> {
  if (!groupId || ports.length === 0) return ports;
  type Group = { properties: { securityRules?: { properties: Rule }[] } };
  const rules = (await arm.get<Group>(groupId, API.network))?.properties.securityRules ?? [];
  return ports.filter((port) => !rules.some(({ properties }) => admits(properties, port)));
}

/** What would let the install finish with an API or console that nobody can reach. */
export async function networkProblems(
  arm: Arm,
  network: ExistingNetwork,
  { installConfig, subnetSecurityGroup, infraID }: NetworkSettings,
): Promise<{ problems: string[]; warnings: string[] }> {
  const warnings: string[] = [];
  const networkId = arm.resourceId(
    network.group,
    'Microsoft.Network/virtualNetworks',
    network.name,
  );
  const check = async (name: string): Promise<string | undefined> => {
    const subnet = (await arm.get<Subnet>(`${networkId}/subnets/${name}`, API.network))?.properties;
    if (!subnet) return `The network ${network.name} in ${network.group} has no subnet ${name}.`;

    const isRouted = subnet.routeTable ?? subnet.natGateway ?? installConfig.proxy;
    if (installConfig.platform.azure.outboundType === 'UserDefinedRouting' && !isRouted) {
      warnings.push(
        `${name} has no route table or NAT gateway. Its machines need a route to Azure's blob storage and API, and to the image registries.`,
      );
    }
    const groupId = subnet.networkSecurityGroup?.id;
    if (subnetSecurityGroup === 'attach') {
      if (groupId?.endsWith(`/${infraID}-nsg`)) return undefined;
      return (
        groupId &&
        `The subnet ${name} has a security group already. Remove subnetSecurityGroup: attach to keep it.`
      );
    }
    // Azure lets the virtual network in by default, and never the internet.
    const ports = portsToOpen(installConfig, network)
      .filter((open) => open.subnet === name && open.from === 'Internet')
      .map(({ port }) => port);
    const closed = (await closedPorts(arm, ports, groupId)).join(', ');
    if (!closed) return undefined;
    return groupId
      ? `Open TCP ${closed} from the internet in ${groupId.split('/').at(-1)}, the security group of the subnet ${name}.`
      : `The subnet ${name} has no security group, so TCP ${closed} stays closed. Set subnetSecurityGroup: attach, or give it a group that opens them.`;
  };
  const names = new Set([network.controlPlaneSubnet, ...network.computeSubnets]);
  const found = await Promise.all([...names].map(check));
  return { problems: found.filter((problem) => problem !== undefined), warnings };
}
