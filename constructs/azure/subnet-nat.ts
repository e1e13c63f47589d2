import { NatGateway } from '@cdktf/provider-azurerm/lib/nat-gateway';
import { NatGatewayPublicIpAssociation } from '@cdktf/provider-azurerm/lib/nat-gateway-public-ip-association';
import { SubnetNatGatewayAssociation } from '@cdktf/provider-azurerm/lib/subnet-nat-gateway-association';
import { Construct } from 'constructs';
import { staticPublicIp } from './public-ip';
import type { Destination } from './destination';

export interface SubnetNatProps {
  readonly destination: Destination;
  readonly name: string;
  readonly subnetId: string;
  /** Otherwise Azure chooses. */
  readonly zone?: string;
}

/** A subnet's way out through a NAT gateway of its own. */
export class SubnetNat extends Construct {
  constructor(scope: Construct, id: string, { destination, name, subnetId, zone }: SubnetNatProps) {
    super(scope, id);
    const zones = zone ? [zone] : undefined;
    const address = staticPublicIp(this, 'ip', destination, { name: `${name}-pip`, zones });
    const natGatewayId = new NatGateway(this, 'gateway', { ...destination.placement, name, zones })
      .id;
    new NatGatewayPublicIpAssociation(this, 'address', {
      natGatewayId,
      publicIpAddressId: address.id,
    });
    new SubnetNatGatewayAssociation(this, 'subnet', { natGatewayId, subnetId });
  }
}
