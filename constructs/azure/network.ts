/* eslint-disable @typescript-eslint/no-require-imports -- most clusters have no NAT gateway */
import { NetworkSecurityGroup } from '@cdktf/provider-azurerm/lib/network-security-group';
import { NetworkSecurityRule } from '@cdktf/provider-azurerm/lib/network-security-rule';
import { Subnet } from '@cdktf/provider-azurerm/lib/subnet';
import { SubnetNetworkSecurityGroupAssociation } from '@cdktf/provider-azurerm/lib/subnet-network-security-group-association';
import { VirtualNetwork } from '@cdktf/provider-azurerm/lib/virtual-network';
import type { ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import type { ExistingNetwork, PlannedSubnet } from '../../config/azure-upi/network';
import { groupId, type Site } from './site';

export interface NewNetwork {
  readonly ranges: readonly string[];
  /** The control plane's first. */
  readonly subnets: readonly PlannedSubnet[];
}

export interface ClusterNetworkProps {
  readonly site: Site;
  readonly network: NewNetwork | (ExistingNetwork & { readonly attachSecurityGroup: boolean });
  /** Whether the API is open to the internet. */
  readonly isPublic: boolean;
}

/** The virtual network, created or existing, and the security group that the cluster adds to. */
export class ClusterNetwork extends Construct {
  readonly id: string;
  readonly controlPlaneSubnetId: string;
  /** The subnets that are created. */
  readonly subnets: ITerraformDependable[] = [];
  private readonly securityGroup: NetworkSecurityGroup;

  constructor(scope: Construct, id: string, { site, network, isPublic }: ClusterNetworkProps) {
    super(scope, id);
    const { infraID, subscriptionId, group } = site.cluster;
    // The cloud controller needs it to exist even when no subnet uses it.
    this.securityGroup = new NetworkSecurityGroup(this, 'nsg', {
      ...site.placement,
      name: `${infraID}-nsg`,
    });
    if (isPublic) {
      new NetworkSecurityRule(this, 'api', {
        name: 'apiserver_in',
        resourceGroupName: group,
        networkSecurityGroupName: this.securityGroup.name,
        // The cloud controller's rules start at 500.
        priority: 101,
        direction: 'Inbound',
        access: 'Allow',
        protocol: 'Tcp',
        sourceAddressPrefix: '*',
        sourcePortRange: '*',
        destinationAddressPrefix: '*',
        destinationPortRange: '6443',
      });
    }

    if ('ranges' in network) {
      const vnet = new VirtualNetwork(this, 'vnet', {
        ...site.placement,
        name: `${infraID}-vnet`,
        addressSpace: [...network.ranges],
      });
      this.id = vnet.id;
      const ids = network.subnets.map((subnet) => this.addSubnet(site, vnet, subnet));
      this.controlPlaneSubnetId = ids[0] as string;
      return;
    }
    this.id = `${groupId(subscriptionId, network.group)}/providers/Microsoft.Network/virtualNetworks/${network.name}`;
    const subnetId = (name: string): string => `${this.id}/subnets/${name}`;
    this.controlPlaneSubnetId = subnetId(network.controlPlaneSubnet);
    const names = new Set([network.controlPlaneSubnet, ...network.computeSubnets]);
    for (const name of network.attachSecurityGroup ? names : []) {
      this.secure(`subnet_${name.replaceAll('.', '_')}`, subnetId(name));
    }
  }

  private addSubnet(site: Site, vnet: VirtualNetwork, planned: PlannedSubnet): string {
    const id = planned.suffix.replaceAll('-', '_');
    const subnet = new Subnet(this, id, {
      name: `${site.cluster.infraID}-${planned.suffix}`,
      resourceGroupName: site.cluster.group,
      virtualNetworkName: vnet.name,
      addressPrefixes: [...planned.ranges],
      defaultOutboundAccessEnabled: false,
      // The cluster sets these for NFS volumes and private link services.
      lifecycle: {
        ignoreChanges: ['service_endpoints', 'private_link_service_network_policies_enabled'],
      },
    });
    this.subnets.push(subnet);
    this.secure(id, subnet.id);
    if (planned.natGateway) {
      const { SubnetNat } = require('./subnet-nat') as typeof import('./subnet-nat');
      const name = `${site.cluster.infraID}-${planned.suffix.replace('worker-subnet', 'natgw')}`;
      new SubnetNat(this, `${id}_nat`, { site, name, subnetId: subnet.id, ...planned.natGateway });
    }
    return subnet.id;
  }

  private secure(id: string, subnetId: string): void {
    new SubnetNetworkSecurityGroupAssociation(this, `${id}_nsg`, {
      subnetId,
      networkSecurityGroupId: this.securityGroup.id,
    });
  }
}
