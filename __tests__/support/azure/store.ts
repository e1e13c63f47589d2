import { SUBSCRIPTION } from './clouds';
import { snapshotOf } from './snapshot';

export interface Reference {
  id: string;
}

export interface Disk {
  name?: string;
  createOption?: string;
  deleteOption?: string;
  diskSizeGB?: number;
  managedDisk?: { id?: string; storageAccountType?: string; diskEncryptionSet?: Reference };
  [other: string]: unknown;
}

/** Types only what the stand-in itself reads. */
export interface Properties {
  subnets?: Resource[];
  securityRules?: Resource[];
  ipConfigurations?: Resource[];
  frontendIPConfigurations?: Resource[];
  backendAddressPools?: Resource[];
  loadBalancingRules?: Resource[];
  outboundRules?: Resource[];
  probes?: Resource[];
  subnet?: Reference;
  virtualNetwork?: Reference;
  publicIPAddress?: Reference;
  backendAddressPool?: Reference;
  loadBalancerBackendAddressPools?: Reference[];
  addressPrefix?: string;
  addressPrefixes?: string[];
  dnsSettings?: { domainNameLabel?: string; fqdn?: string };
  osProfile?: { customData?: string; adminPassword?: string; [other: string]: unknown };
  networkProfile?: {
    networkInterfaces: (Reference & { properties?: { deleteOption?: string } })[];
  };
  storageProfile?: {
    osDisk?: Disk;
    dataDisks?: Disk[];
    imageReference?: { id?: string; [other: string]: unknown };
    osDiskImage?: { source?: { id?: string; uri?: string; storageAccountId?: string } };
  };
  [other: string]: unknown;
}

export interface Resource {
  id: string;
  name: string;
  type: string;
  location?: string;
  etag?: string;
  tags?: Record<string, string>;
  properties: Properties;
  [other: string]: unknown;
}

export type Body = Partial<Resource>;

/** Children that ARM keeps inside their parent and also serves at their own address. */
export const INLINE_CHILDREN: Record<string, string[]> = {
  'microsoft.network/virtualnetworks': ['subnets'],
  'microsoft.network/networksecuritygroups': ['securityRules'],
  'microsoft.network/routetables': ['routes'],
  'microsoft.network/networkinterfaces': ['ipConfigurations'],
  'microsoft.network/loadbalancers': [
    'frontendIPConfigurations',
    'backendAddressPools',
    'probes',
    'loadBalancingRules',
    'outboundRules',
    'inboundNatRules',
  ],
};

export const GROUP_TYPE = 'Microsoft.Resources/resourceGroups';

export const same = (a: string | undefined, b: string | undefined) =>
  a?.toLowerCase() === b?.toLowerCase();
export const isSubscription = (id: string) => /^\/subscriptions\/[^/]+$/i.test(id);
export const isWithin = (id: string, scope: string) =>
  `${id}/`.toLowerCase().startsWith(`${scope}/`.toLowerCase());
export const fullId = (id: string) => (/^\/subscriptions\//i.test(id) ? id : SUBSCRIPTION + id);
export const groupOf = (id: string) =>
  /^\/subscriptions\/[^/]+\/resourceGroups\/[^/]+/i.exec(id)?.[0];
export const nameOf = (id: string) => id.slice(id.lastIndexOf('/') + 1);

export function typeOf(id: string) {
  const [namespace, ...rest] = /.*\/providers\/(.*)/i.exec(id)?.[1]?.split('/') ?? [];
  return namespace ? [namespace, ...rest.filter((_, i) => i % 2 === 0)].join('/') : GROUP_TYPE;
}

/** The resource or group that must exist before this one. */
export function parentOf(id: string) {
  const isNested = typeOf(id).split('/').length > 2;
  return id
    .split('/')
    .slice(0, isNested || typeOf(id) === GROUP_TYPE ? -2 : -4)
    .join('/');
}

/** The property of the parent that holds this resource, if it is kept inline. */
export function inlineKey(id: string) {
  const keys = INLINE_CHILDREN[typeOf(parentOf(id)).toLowerCase()] ?? [];
  return keys.find((key) => same(key, id.split('/').at(-2)));
}

export function inlineChildren(resource: Resource) {
  const keys = INLINE_CHILDREN[resource.type.toLowerCase()] ?? [];
  return keys.flatMap((key) => (resource.properties[key] as Resource[] | undefined) ?? []);
}

/** Resources by ID, without any of Azure's rules. */
export class Store {
  private readonly resources = new Map<string, Resource>();

  get(id: string): Resource | undefined {
    if (!inlineKey(id)) return this.resources.get(id.toLowerCase());
    const parent = this.get(parentOf(id));
    return parent && inlineChildren(parent).find((child) => same(child.id, id));
  }

  set(resource: Resource) {
    this.resources.set(resource.id.toLowerCase(), resource);
  }

  snapshot() {
    return snapshotOf(this.resources, (resource) => structuredClone(resource));
  }

  /** Removes the resource and everything below it. */
  remove(id: string) {
    const key = inlineKey(id);
    const properties = this.get(parentOf(id))?.properties;
    if (key && properties)
      properties[key] = (properties[key] as Resource[]).filter((child) => !same(child.id, id));
    for (const other of this.resources.keys())
      if (isWithin(other, id)) this.resources.delete(other);
  }

  /** Inline children included. */
  all(type?: string) {
    return [...this.resources.values()]
      .flatMap((resource) => [resource, ...inlineChildren(resource)])
      .filter((resource) => !type || same(resource.type, type));
  }
}
