/* eslint-disable @typescript-eslint/no-require-imports -- most clusters have no NAT gateway */
import { NetworkSecurityGroup } from '@cdktf/provider-azurerm/lib/network-security-group';
import { NetworkSecurityRule } from '@cdktf/provider-azurerm/lib/network-security-rule';
import { Subnet } from '@cdktf/provider-azurerm/lib/subnet';
import { SubnetNetworkSecurityGroupAssociation } from '@cdktf/provider-azurerm/lib/subnet-network-security-group-association';
import { VirtualNetwork } from '@cdktf/provider-azurerm/lib/virtual-network';
import type { ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import { ownNetworkName, securityGroupName } from '../../config/azure-upi/names';
import {
  networkIdOf,
  type ExistingNetwork,
  type PlannedSubnet,
} from '../../config/azure-upi/network';
import type { Expression } from '../core/expression';
import { borrowSubnets } from './borrowed-subnet';
import type { Destination } from './destination';

export interface SubnetRef {
  readonly id: string;
  readonly name: string;
}

export interface NewNetwork {
  readonly ranges: readonly string[];
  /** The control plane's first. */
  readonly subnets: readonly PlannedSubnet[];
}

export interface ClusterNetworkProps {
  readonly destination: Destination;
  readonly network: NewNetwork | (ExistingNetwork & { readonly attachSecurityGroup: boolean });
  /** Whether the API is open to the internet. */
  readonly isPublic: boolean;
  /** What the plan reads of existing subnets. */
  readonly seenSubnets: Expression;
}

/** The virtual network, created or existing, and the security group that the cluster adds to. */
export class ClusterNetwork extends Construct {
  readonly id: string;
  readonly name: string;
  readonly resourceGroupName: string;
  readonly subnets: { readonly controlPlane: SubnetRef; readonly compute: readonly SubnetRef[] };
  readonly createdSubnets: ITerraformDependable[] = [];
  readonly securityGroup: NetworkSecurityGroup;

  constructor(
    scope: Construct,
    id: string,
    { destination, network, isPublic, seenSubnets }: ClusterNetworkProps,
  ) {
    super(scope, id);
    const { infraID, subscriptionId, group } = destination.cluster;
    // The cloud controller needs it to exist even when no subnet uses it.
    this.securityGroup = new NetworkSecurityGroup(this, 'nsg', {
      ...destination.placement,
      name: securityGroupName(infraID),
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
        ...destination.placement,
        name: ownNetworkName(infraID),
        addressSpace: [...network.ranges],
      });
      this.id = vnet.id;
      this.name = vnet.name;
      this.resourceGroupName = group;
      const [first, ...compute] = network.subnets.map((one) =>
        this.addSubnet(destination, vnet, one),
      );
      this.subnets = { controlPlane: first as SubnetRef, compute };
      return;
    }
    this.id = networkIdOf(subscriptionId, network);
    this.name = network.name;
    this.resourceGroupName = network.group;
    const subnet = (name: string): SubnetRef => ({ id: `${this.id}/subnets/${name}`, name });
    const { controlPlaneSubnet, computeSubnets } = network;
    this.subnets = {
      controlPlane: subnet(controlPlaneSubnet),
      compute: computeSubnets.map(subnet),
    };
    borrowSubnets(this, {
      cluster: destination.cluster,
      subnets: [...new Set([controlPlaneSubnet, ...computeSubnets])].map(subnet),
      securityGroupId: this.securityGroup.id,
      isAttached: network.attachSecurityGroup,
      isPublic,
      seen: seenSubnets,
    });
  }

  private addSubnet(
    destination: Destination,
    vnet: VirtualNetwork,
    planned: PlannedSubnet,
  ): SubnetRef {
    const id = planned.suffix.replaceAll('-', '_');
    const subnet = new Subnet(this, id, {
      name: `${destination.cluster.infraID}-${planned.suffix}`,
      resourceGroupName: destination.cluster.group,
      virtualNetworkName: vnet.name,
      addressPrefixes: [...planned.ranges],
      defaultOutboundAccessEnabled: false,
      // The cluster sets these for NFS volumes and private link services.
      lifecycle: {
        ignoreChanges: ['service_endpoints', 'private_link_service_network_policies_enabled'],
      },
    });
    this.createdSubnets.push(subnet);
    new SubnetNetworkSecurityGroupAssociation(this, `${id}_nsg`, {
      subnetId: subnet.id,
      networkSecurityGroupId: this.securityGroup.id,
    });
    if (planned.natGateway) {
      const { SubnetNat } = require('./subnet-nat') as typeof import('./subnet-nat');
      const name = `${destination.cluster.infraID}-${planned.suffix.replace('worker-subnet', 'natgw')}`;
      new SubnetNat(this, `${id}_nat`, {
        destination,
        name,
        subnetId: subnet.id,
        ...planned.natGateway,
      });
    }
    return { id: subnet.id, name: subnet.name };
  }
}
