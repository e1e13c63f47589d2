import { PublicIp, type PublicIpConfig } from '@cdktf/provider-azurerm/lib/public-ip';
import type { Construct } from 'constructs';
import type { Site } from './site';

export function staticPublicIp(
  scope: Construct,
  id: string,
  site: Site,
  settings: Pick<PublicIpConfig, 'name' | 'zones' | 'ipVersion' | 'domainNameLabel'>,
): PublicIp {
  return new PublicIp(scope, id, {
    ...site.placement,
    ...settings,
    sku: 'Standard',
    allocationMethod: 'Static',
    // Azure fills these in, and a difference would replace the address.
    lifecycle: { ignoreChanges: ['zones', 'ip_tags'] },
  });
}
