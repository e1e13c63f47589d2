import { NatGateway } from '@cdktf/provider-azurerm/lib/nat-gateway';
import { NatGatewayPublicIpAssociation } from '@cdktf/provider-azurerm/lib/nat-gateway-public-ip-association';
import { SubnetNatGatewayAssociation } from '@cdktf/provider-azurerm/lib/subnet-nat-gateway-association';
import { Construct } from 'constructs';
import { staticPublicIp } from './public-ip';
import type { Site } from './site';

export interface SubnetNatProps {
  readonly site: Site;
  readonly name: string;
  readonly subnetId: string;
  /** Otherwise Azure chooses. */
  readonly zone?: string;
}

/** A subnet's way out through a NAT gateway of its own. */
export class SubnetNat extends Construct {
  constructor(scope: Construct, id: string, { site, name, subnetId, zone }: SubnetNatProps) {
    super(scope, id);
    const zones = zone ? [zone] : undefined;
    const address = staticPublicIp(this, 'ip', site, { name: `${name}-pip`, zones });
    const natGatewayId = new NatGateway(this, 'gateway', { ...site.placement, name, zones }).id;
    new NatGatewayPublicIpAssociation(this, 'address', {
      natGatewayId,
      publicIpAddressId: address.id,
    });
    new SubnetNatGatewayAssociation(this, 'subnet', { natGatewayId, subnetId });
  }
}
