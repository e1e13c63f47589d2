import { quick, VM } from '../azure/cluster';
import { PULL_SECRET, startAzure, type Azure, type AzureEvent } from '../support/azure';
import { unequal, type ClusterFile, type Edits, type World } from './world';

const OUR_TAGS = ['owner', 'cost', 'stage'];
const FOREIGN_TAG = 'added-by-policy';
const ZONE = '/resourceGroups/dns-rg/providers/Microsoft.Network/dnsZones/example.com';
const API_RECORD = `${ZONE}/CNAME/api.market`;
const FIRST_SIZE = 'Standard_D8ps_v5';

const allowedEdits: Edits = {
  tags: (file, dice) =>
    (file.tags = Object.fromEntries(dice.some(OUR_TAGS).map((key) => [key, `v${dice.below(3)}`]))),
  'one tag': (file, dice) => (file.tags[dice.pick(OUR_TAGS)] = `v${3 + dice.below(100)}`),
  deleteVolumes: (file) => (file.deleteVolumes = !file.deleteVolumes),
};

const refusedEdits: Edits = {
  'master disk': ({ installConfig }) =>
    (installConfig.controlPlane.platform.azure.osDisk = { diskSizeGB: 2048 }),
  name: ({ installConfig }) => (installConfig.metadata.name = 'renamed'),
  region: ({ installConfig }) => (installConfig.platform.azure.region = 'eastus'),
  private: ({ installConfig }) => (installConfig.publish = 'Internal'),
};

const mastersOf = (azure: Azure) => azure.list(VM).filter(({ name }) => /-master-\d$/.test(name));
const groupOf = (azure: Azure) => mastersOf(azure)[0]!.id.replace(/\/providers\/.*/, '');

/** A resource of each sort that carries the file's tags. */
const taggedOf = (azure: Azure) => [
  azure.get(groupOf(azure))!,
  ...mastersOf(azure),
  ...['loadBalancers', 'virtualNetworks', 'networkSecurityGroups'].flatMap((type) =>
    azure.list(`Microsoft.Network/${type}`),
  ),
];

function changesByHand(azure: Azure): World['changesByHand'] {
  const retag = (edit: (tags: Record<string, string>) => unknown) => () => {
    for (const resource of taggedOf(azure)) {
      const tags = { ...resource.tags };
      edit(tags);
      azure.put(resource.id, { ...resource, tags });
    }
  };
  return {
    'foreign tags': retag((tags) => (tags[FOREIGN_TAG] = 'yes')),
    'remove one of our tags': retag((tags) => delete tags.owner),
    'overwrite our tags': retag((tags) => {
      for (const key of OUR_TAGS) if (key in tags) tags[key] = 'typo';
    }),
    'stop the masters'() {
      for (const { id } of mastersOf(azure)) azure.machines.setPower(id, 'stopped');
    },
    'delete the public api record': () => azure.remove(API_RECORD),
    'foreign disk': () =>
      azure.put(`${groupOf(azure)}/providers/Microsoft.Compute/disks/notes`, {
        location: 'centralus',
      }).name,
    'foreign record': () =>
      azure.put(`${ZONE}/A/shop.market`, {
        properties: { TTL: 30, ARecords: [{ ipv4Address: '203.0.113.9' }] },
      }).name,
  };
}

function differences(azure: Azure, { installConfig, tags }: ClusterFile) {
  const masters = mastersOf(azure);
  const thrice = (value: unknown) => Array(3).fill(value);
  return [
    ...unequal({
      power: [masters.map(({ id }) => azure.machines.powerState(id)), thrice('running')],
      region: [
        masters.map(({ location }) => location),
        thrice(installConfig.platform.azure.region),
      ],
      'master size': [
        masters.map(({ properties }) => properties.hardwareProfile),
        thrice({ vmSize: installConfig.controlPlane.platform.azure.type }),
      ],
      domain: [
        azure.list('Microsoft.Network/privateDnsZones').map(({ name }) => name),
        [`${installConfig.metadata.name}.${installConfig.baseDomain}`],
      ],
      'public api record': [Boolean(azure.get(API_RECORD)), installConfig.publish !== 'Internal'],
      'bootstrap parts': [azure.ids().filter((id) => id.includes('bootstrap')), []],
    }),
    ...taggedOf(azure).flatMap((resource) => {
      const ours = Object.entries(resource.tags ?? {}).filter(([key]) => OUR_TAGS.includes(key));
      return unequal({ tags: [Object.fromEntries(ours), tags] }, `${resource.name}: `);
    }),
  ];
}

/** No move asks for a deletion, so everything counts: what OpenShift added to our resources too. */
function valuables(azure: Azure) {
  const parts = ['loadBalancers/loadBalancingRules', 'networkSecurityGroups/securityRules'];
  const marked = azure.ids().filter((id) => azure.get(id)!.tags?.[FOREIGN_TAG]);
  return [
    ...azure.ids(),
    ...parts.flatMap((type) => azure.list(`Microsoft.Network/${type}`).map(({ id }) => id)),
    ...azure.list(VM).map(({ name, properties }) => `machine ${name} ${properties.vmId}`),
    ...marked.map((id) => `the foreign tag of ${id}`),
  ];
}

const isWrite = ({ service, method, path }: AzureEvent) =>
  service === 'arm' && method !== 'GET' && !path.endsWith('listKeys');

/** An install takes long, so a sequence starts from a cluster that runs and has volumes. */
export async function startAzureWorld(): Promise<World> {
  const azure = await startAzure();
  Object.assign(azure.env, { OPENSHIFT_PULL_SECRET: PULL_SECRET });
  azure.addDnsZone('dns-rg', 'example.com');
  const file = { ...quick(), tags: { owner: 'v0' } };
  // The tags of workers would take a route to the cluster's API.
  file.installConfig.compute[0].replicas = 0;
  file.installConfig.controlPlane.platform = { azure: { type: FIRST_SIZE } };
  return {
    standIn: azure,
    file,
    startsInstalled: true,
    allowedEdits,
    refusedEdits,
    changesByHand: changesByHand(azure),
    hasCluster: () => mastersOf(azure).length > 0,
    differences: (wanted) => differences(azure, wanted),
    valuables: () => valuables(azure),

    trap({ among, index, isAfter }, mishap) {
      let [seen, struck] = [0, undefined as string | undefined];
      const where = (event: AzureEvent) => {
        if ((among === 'writes' && !isWrite(event)) || seen++ !== index) return false;
        struck = `${isAfter ? 'done ' : ''}${event.method} ${event.path.replace(/.*\/providers\//, '')}`;
        return true;
      };
      const fault = mishap === 'refuse' ? { status: 400 } : mishap;
      const { remove } = azure.intercept({ service: 'arm', where, after: isAfter }, fault);
      return () => (remove(), struck);
    },

    hideCluster(dice) {
      const group = groupOf(azure).toLowerCase();
      const part = dice.pick(['', '/providers/microsoft.compute/virtualmachines/']);
      let hasWritten = false;
      const where = (event: AzureEvent) =>
        !(hasWritten ||= isWrite(event)) && event.path.toLowerCase().startsWith(group + part);
      const code = part ? 'ResourceNotFound' : 'ResourceGroupNotFound';
      const hook = azure.intercept({ where, times: Infinity }, { status: 404, code });
      const struck = `every read of the ${part ? 'machines' : 'group'}`;
      return () => (hook.remove(), hook.hits > 0 ? struck : undefined);
    },
  };
}
