import { machinesOf, poolOf } from '../../../config/azure-upi/pools';
import type { CreateBootstrapInput, IgnitionInput } from '../../../constructs/azure/contract';
import { attributesOf, type Instance } from '../../review/instances';
import { framed, INTERNET, type Box, type Topology } from '../../../constructs/core/topology';

interface SecurityRule {
  readonly direction: string;
  readonly access: string;
  readonly source_address_prefix?: string;
  readonly source_address_prefixes?: readonly string[];
  readonly destination_port_range?: string;
  readonly destination_port_ranges?: readonly string[];
}

const PRIVATE_SOURCE =
  /^(10\.|192\.168\.|172\.(1[6-9]|2\d|3[01])\.|f[cd]|VirtualNetwork|AzureLoadBalancer)/i;

function openings(rules: readonly SecurityRule[], sshSources: readonly string[]): string[] {
  const allowed = rules
    .filter(({ direction, access }) => direction === 'Inbound' && access === 'Allow')
    .flatMap((rule) =>
      (rule.source_address_prefixes ?? [rule.source_address_prefix ?? '*']).map((source) => ({
        source,
        what: `port ${rule.destination_port_ranges?.join(', ') ?? rule.destination_port_range}`,
      })),
    );
  return [
    ...allowed,
    ...sshSources.map((source) => ({ source, what: 'SSH to the bootstrap machine' })),
  ]
    .filter(({ source }) => !PRIVATE_SOURCE.test(source))
    .map(({ what, source }) => `${what}, from ${source === '*' ? 'any address' : source}`);
}

export function azureTopology(instances: readonly Instance[]): Topology | undefined {
  const inputOf = (command: string): unknown =>
    instances.find(({ step }) => step?.command === command)?.attributes.input;
  const ignition = inputOf('azure/ignition') as IgnitionInput | undefined;
  if (!ignition) return undefined;
  const { installConfig, infra } = ignition;
  const bootstrap = inputOf('azure/create-bootstrap') as CreateBootstrapInput | undefined;

  // Names start with the infra ID, which is drawn at deploy.
  const shortName = (name: unknown): string => String(name).replace(/^.*\}-/, '');
  const masters = framed(
    attributesOf<{ name: string; size: string; zone?: string }>(
      instances,
      'azurerm_linux_virtual_machine',
    ),
    ({ zone = '' }) => (/^\d$/.test(zone) ? `Zone ${zone}` : "The installer's zones"),
    (inZone) => inZone.map(({ name, size }) => ({ label: `${shortName(name)}: ${size}` })),
  );
  const workers = {
    ...machinesOf(installConfig, 'worker'),
    name: 'worker',
    replicas: poolOf(installConfig, 'worker').replicas,
  };
  const pools = infra ? [workers, { ...workers, ...infra, name: 'infra' }] : [workers];
  const machineSets = pools.map(({ name, replicas, type, zones }) => ({
    label: `${name}: ${replicas} × ${type}${zones?.length ? `, zones ${zones.join(' ')}` : ''}`,
  }));
  const subnet = (id: string, role: string, parts: Box[]): Box => {
    const ranges = instances
      .filter(({ type, block }) => type === 'azurerm_subnet' && block.includes(id))
      .flatMap(({ attributes }) => attributes.address_prefixes as string[]);
    return { id, label: `${role} subnet, ${ranges.join(' ') || 'existing'}`, parts };
  };

  const balancers = instances
    .filter(({ type }) => type === 'azurerm_lb')
    .map(({ block }) => {
      const rules = attributesOf<{ loadbalancer_id: string; frontend_port: number }>(
        instances,
        'azurerm_lb_rule',
      );
      const ports = rules
        .filter((rule) => rule.loadbalancer_id.includes(`${block}.`))
        .map((rule) => rule.frontend_port);
      const isPublic = block.includes('public');
      return {
        id: block,
        label: `${isPublic ? 'Public' : 'Internal'} load balancer`,
        isPublic,
        ports: [...new Set(ports)].join(', '),
      };
    });
  const entrances = balancers.filter(({ isPublic, ports }) => isPublic && ports);
  const network = {
    label: 'Virtual network',
    parts: [subnet('master', 'Control plane', masters), subnet('worker', 'Compute', machineSets)],
  };
  const containers = attributesOf<{ name: string; container_access_type?: string }>(
    instances,
    'azurerm_storage_container',
  );
  return {
    boxes: [...(entrances.length > 0 ? [INTERNET] : []), ...balancers, network],
    links: [
      ...entrances.flatMap(({ id }) => [
        ['internet', id] as const,
        [id, 'worker', '80, 443'] as const,
      ]),
      ...balancers.map(({ id, ports }) => [id, 'master', ports || 'outbound'] as const),
    ],
    workers: Object.fromEntries(pools.map(({ name, replicas }) => [name, String(replicas)])),
    open: [
      ...(installConfig.publish === 'External' ? ['the console and routes'] : []),
      ...openings(
        attributesOf(instances, 'azurerm_network_security_rule'),
        bootstrap?.isPublic ? bootstrap.sshSourceRanges : [],
      ),
      ...containers
        .filter(({ container_access_type: access = 'private' }) => access !== 'private')
        .map(({ name }) => `the storage container ${name}`),
    ],
  };
}
