import { SUBSCRIPTION } from './clouds';
import type { Resources } from './resources';
import { isWithin, nameOf, parentOf, same, type Body } from './store';

export interface RunningCluster {
  readonly infraID: string;
  /** Default: `<infraID>-rg`. */
  readonly resourceGroup?: string;
  /** Default: 3. */
  readonly workers?: number;
  /** Disks of persistent volumes, the first attached to a worker. Default: none. */
  readonly volumes?: number;
  /** Azure Files volumes. Their account is there even without any. Default: none. */
  readonly fileShares?: number;
  /** Default: the public zone that holds the cluster's `api` record, if there is one. */
  readonly publicZoneId?: string;
}

/** The cloud controller names things after the UID of the router's Service. */
const ROUTER = 'a0123456789abcdef0123456789abcde';

/** Adds what OpenShift's operators make in a deployed cluster, tagged as they tag it. Returns the IDs. */
export function addRunningCluster(cloud: Resources, options: RunningCluster) {
  const {
    infraID,
    resourceGroup = `${infraID}-rg`,
    workers = 3,
    volumes = 0,
    fileShares = 0,
  } = options;
  const { store } = cloud;
  const group = cloud.get(`${SUBSCRIPTION}/resourceGroups/${resourceGroup}`);
  const { location } = group;
  const [network, compute, storage] = ['Network', 'Compute', 'Storage'].map(
    (name) => `${group.id}/providers/Microsoft.${name}`,
  );
  const tags = { [`kubernetes.io_cluster.${infraID}`]: 'owned' };
  const made: string[] = [];
  const add = (id: string, body: Body) => {
    made.push(id);
    return cloud.put(id, body);
  };

  const masterSubnet = cloud.get(`${network}/networkInterfaces/${infraID}-master-0-nic`).properties
    .ipConfigurations![0]!.properties.subnet!;
  const subnets = cloud.get(parentOf(masterSubnet.id)).properties.subnets!;
  const subnet = { id: (subnets.find(({ id }) => !same(id, masterSubnet.id)) ?? masterSubnet).id };
  // For NFS volumes, and for an egress address on a master.
  store.get(subnet.id)!.properties.serviceEndpoints = [{ service: 'Microsoft.Storage' }];
  const egress = { properties: { subnet: masterSubnet, primary: false } };
  cloud.put(`${network}/networkInterfaces/${infraID}-master-0-nic/ipConfigurations/egress`, egress);
  const zone = store
    .all('Microsoft.Network/privateDnsZones')
    .find(({ id }) => isWithin(id, group.id));
  const isPublic = store
    .get(`${network}/loadBalancers/${infraID}`)
    ?.properties.loadBalancingRules?.some(({ properties }) => properties.frontendPort === 6443);
  const balancer = `${network}/loadBalancers/${infraID}${isPublic ? '' : '-internal'}`;
  const pool = { id: `${balancer}/backendAddressPools/${infraID}` };
  if (!store.get(pool.id)) add(pool.id, {});

  const routerIp = isPublic
    ? add(`${network}/publicIPAddresses/${infraID}-${ROUTER}`, {
        location,
        sku: { name: 'Standard' },
        tags: {
          'k8s-azure-cluster-name': infraID,
          'k8s-azure-service': 'openshift-ingress/router-default',
        },
        properties: { publicIPAllocationMethod: 'Static' },
      })
    : undefined;
  const frontend = add(`${balancer}/frontendIPConfigurations/${ROUTER}`, {
    properties: routerIp ? { publicIPAddress: { id: routerIp.id } } : { subnet },
  });
  const ipv4Address = routerIp?.properties.ipAddress ?? frontend.properties.privateIPAddress;
  for (const [index, port] of [80, 443].entries()) {
    const name = `${ROUTER}-TCP-${port}`;
    const probe = add(`${balancer}/probes/${name}`, {
      properties: { protocol: 'Http', port: 31936, requestPath: '/healthz' },
    });
    add(`${balancer}/loadBalancingRules/${name}`, {
      properties: {
        protocol: 'Tcp',
        frontendPort: port,
        backendPort: port,
        enableFloatingIP: true,
        frontendIPConfiguration: { id: frontend.id },
        backendAddressPool: pool,
        probe: { id: probe.id },
      },
    });
    add(`${network}/networkSecurityGroups/${infraID}-nsg/securityRules/${name}-Internet`, {
      properties: {
        priority: 500 + index,
        direction: 'Inbound',
        access: 'Allow',
        protocol: 'Tcp',
        sourceAddressPrefix: 'Internet',
        sourcePortRange: '*',
        destinationAddressPrefix: ipv4Address,
        destinationPortRange: String(port),
      },
    });
  }

  const disks = Array.from({ length: volumes }, (_, index) => {
    const name = `pvc-0000000${index}-aaaa-4bbb-8ccc-${Buffer.from(infraID.slice(-6)).toString('hex')}`;
    return add(`${compute}/disks/${name}`, {
      location,
      sku: { name: 'Premium_LRS' },
      tags: {
        ...tags,
        'k8s-azure-created-by': 'kubernetes-azure-dd',
        'kubernetes.io-created-for-pv-name': name,
        'kubernetes.io-created-for-pvc-name': `data-${index}`,
        'kubernetes.io-created-for-pvc-namespace': 'shop',
      },
      properties: { diskSizeGB: 10, creationData: { createOption: 'Empty' } },
    });
  });
  const hasZones = Boolean(
    (store.get(`${compute}/virtualMachines/${infraID}-master-0`)?.zones as string[] | undefined)
      ?.length,
  );
  const availabilitySet = hasZones
    ? undefined
    : {
        id: add(`${compute}/availabilitySets/${infraID}_${infraID}-worker-${location}-as`, {
          location,
          tags,
        }).id,
      };
  for (let index = 0; index < workers; index++) {
    const name = `${infraID}-worker-${location}${hasZones ? (index % 3) + 1 : ''}-w${index}x9z`;
    const nic = add(`${network}/networkInterfaces/${name}-nic`, {
      location,
      tags,
      properties: {
        ipConfigurations: [
          {
            id: '',
            type: '',
            name: 'pipConfig',
            properties: { subnet, loadBalancerBackendAddressPools: [pool] },
          },
        ],
      },
    });
    const dataDisks = disks.slice(0, index === 0 ? 1 : 0).map(({ id }) => ({
      lun: 0,
      name: nameOf(id),
      createOption: 'Attach',
      deleteOption: 'Detach',
      managedDisk: { id },
    }));
    add(`${compute}/virtualMachines/${name}`, {
      location,
      tags,
      properties: {
        availabilitySet,
        hardwareProfile: { vmSize: 'Standard_D4s_v3' },
        networkProfile: { networkInterfaces: [{ id: nic.id }] },
        storageProfile: { osDisk: { name: `${name}_OSDisk`, diskSizeGB: 128 }, dataDisks },
      },
    });
    made.push(`${compute}/disks/${name}_OSDisk`);
  }

  const account = { location, kind: 'StorageV2', sku: { name: 'Standard_LRS' } };
  const unique = infraID.replaceAll('-', '').slice(-5);
  add(`${storage}/storageAccounts/imageregistry${unique}r4nd0`, { ...account, tags });
  // In an existing group nothing would tell whose it is.
  const owner = resourceGroup === `${infraID}-rg` ? {} : tags;
  const files = add(`${storage}/storageAccounts/f${unique}0123456789abcdef`, {
    ...account,
    tags: { ...owner, 'k8s-azure-created-by': 'azure' },
  });
  for (let index = 0; index < fileShares; index++)
    add(
      `${files.id}/fileServices/default/shares/pvc-1111111${index}-aaaa-4bbb-8ccc-dddddddddddd`,
      {},
    );

  if (zone)
    add(`${zone.id}/A/*.apps`, {
      properties: { ttl: 30, aRecords: [{ ipv4Address }], metadata: tags },
    });
  const api = store
    .all()
    .find(
      ({ type, properties }) =>
        /\/dnszones\//i.test(type) && properties.fqdn === `api.${zone?.name}.`,
    );
  const publicZone = options.publicZoneId ?? (api && parentOf(api.id));
  if (publicZone && zone) {
    const name = zone.name.slice(0, -nameOf(publicZone).length - 1);
    add(`${publicZone}/A/*.apps.${name}`, {
      properties: { TTL: 30, ARecords: [{ ipv4Address }], metadata: tags },
    });
  }
  return made;
}
