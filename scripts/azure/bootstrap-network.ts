import { ipConfigName } from '../../config/azure-upi/names';
import type { ClusterRef, CreateBootstrapInput } from '../../constructs/azure/contract';
import { API } from './api-versions';
import type { Arm } from './arm';
import { bootstrapParts } from './machines';

interface Nic {
  readonly properties: {
    readonly ipConfigurations: readonly {
      readonly name: string;
      readonly properties: { readonly privateIPAddress?: string };
    }[];
  };
}

function privateAddressOf(nic?: Nic): string | undefined {
  const v4 = nic?.properties.ipConfigurations.find(({ name }) => name === ipConfigName('v4'));
  return v4?.properties.privateIPAddress;
}

/** Creates or updates the bootstrap machine's interface, and opens or closes SSH to it alone. */
export async function connectBootstrap(arm: Arm, input: CreateBootstrapInput): Promise<void> {
  const { location, tags, attachment, sshSourceRanges } = input;
  const { nicId, publicIpId, sshRuleId } = bootstrapParts(arm, input.store);
  const hasSsh = sshSourceRanges.length > 0;
  const hasPublicIp = hasSsh && input.isPublic;
  if (hasPublicIp) {
    const properties = { publicIPAllocationMethod: 'Static' };
    await arm.put(publicIpId, API.network, {
      location,
      tags,
      sku: { name: 'Standard' },
      properties,
    });
  }

  const pools = Object.values(attachment.pools);
  const families = [...new Set(pools.map(({ family }) => family))].sort();
  const ipConfigurations = families.map((family) => ({
    name: ipConfigName(family),
    properties: {
      primary: family === 'v4',
      subnet: { id: attachment.subnetId },
      privateIPAddressVersion: `IP${family}`,
      privateIPAllocationMethod: 'Dynamic',
      publicIPAddress: hasPublicIp && family === 'v4' ? { id: publicIpId } : undefined,
      loadBalancerBackendAddressPools: pools
        .filter((pool) => pool.family === family)
        .map(({ id }) => ({ id })),
    },
  }));
  const enableAcceleratedNetworking = input.machine.acceleratedNetworking;
  const properties = { enableAcceleratedNetworking, ipConfigurations };
  const nic = await arm.put<Nic>(nicId, API.network, { location, tags, properties });

  if (!hasPublicIp) await arm.delete(publicIpId, API.network);
  if (!hasSsh) return arm.delete(sshRuleId, API.network);
  await arm.put(sshRuleId, API.network, {
    properties: {
      priority: 103,
      direction: 'Inbound',
      access: 'Allow',
      protocol: 'Tcp',
      sourceAddressPrefixes: sshSourceRanges,
      sourcePortRange: '*',
      destinationAddressPrefix: privateAddressOf(nic),
      destinationPortRange: '22',
    },
  });
}

/** The address at which SSH reaches the bootstrap machine. Undefined if it is gone. */
export async function bootstrapAddress(arm: Arm, cluster: ClusterRef): Promise<string | undefined> {
  const { nicId, publicIpId } = bootstrapParts(arm, cluster);
  const ip = await arm.get<{ properties: { ipAddress?: string } }>(publicIpId, API.network);
  return ip?.properties.ipAddress ?? privateAddressOf(await arm.get<Nic>(nicId, API.network));
}
