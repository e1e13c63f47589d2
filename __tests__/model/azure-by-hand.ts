import { ATTRIBUTES, changeAttributes } from './azure-attributes';
import { OUR_TAGS, WORKER_SIZES } from './azure-edits';
import { taggedIn } from './azure-oracle';
import { API_RECORD, PATHS, REGION, THEIRS, ZONE, type Item, type Site } from './azure-site';
import type { Dice } from './dice';

type Changes = Record<string, (site: Site, dice: Dice) => unknown>;

function retag(site: Site, edit: (tags: Record<string, string>) => unknown) {
  for (const resource of taggedIn(site)) {
    const tags = { ...resource.tags };
    edit(tags);
    site.azure.put(resource.id, { ...resource, tags });
  }
}

const IN_AZURE: Changes = {
  "masters' VMs and disks": (site, dice) =>
    changeAttributes(site, ATTRIBUTES.azurerm_linux_virtual_machine, site.masters, dice),
  "masters' interfaces": (site, dice) =>
    changeAttributes(
      site,
      ATTRIBUTES.azurerm_network_interface,
      site.masters.map((vm) => site.interfaceOf(vm)),
      dice,
    ),
  'storage accounts': (site, dice) =>
    changeAttributes(
      site,
      ATTRIBUTES.azurerm_storage_account,
      [site.account('install'), site.account('issuer')],
      dice,
    ),
  'foreign tags'(site) {
    retag(site, (tags) => (tags[THEIRS] = 'yes'));
    for (const { id } of taggedIn(site))
      site.lasting.set(`the tag of ${id}`, () => site.azure.get(id)?.tags?.[THEIRS]);
  },
  'spoil our tags': (site) =>
    retag(site, (tags) => {
      delete tags.owner;
      for (const key of OUR_TAGS) if (key in tags) tags[key] = 'typo';
    }),
  "delete the issuer's documents"(site) {
    for (const blob of site.blobsOf('issuer')) site.azure.blobs.remove(blob);
  },
  'delete the public api record': ({ azure }) => azure.remove(API_RECORD),
  'foreign disk and record'({ azure, group }) {
    azure.put(`${group}/providers/Microsoft.Compute/disks/${THEIRS}`, { location: REGION });
    azure.put(`${ZONE}/A/${THEIRS}.demo`, {
      properties: { TTL: 30, ARecords: [{ ipv4Address: '203.0.113.9' }] },
    });
  },
};

/** Changes one of the MachineSets of the file's pools. */
const inSet =
  (change: (site: Site, path: string, set: Item, dice: Dice) => unknown): Changes[string] =>
  async (site, dice) => {
    const sets = (await site.list(PATHS.sets)).filter(({ metadata }) =>
      site.isOfOurPools(metadata.name),
    );
    const set = dice.pick(sets);
    site.unfinishedSizes.clear();
    return {
      [set.metadata.name]:
        (await change(site, `${PATHS.sets}/${set.metadata.name}`, set, dice)) ?? true,
    };
  };

const withProvider = (value: object) => ({
  spec: { template: { spec: { providerSpec: { value } } } },
});

const IN_CLUSTER: Changes = {
  'scale a MachineSet': inSet(async (site, path, { spec }, dice) => {
    const replicas = Math.max(0, spec.replicas + dice.pick([-1, 1]));
    await site.patch(path, { spec: { replicas } });
    return replicas;
  }),
  "change a MachineSet's hardware": inSet(async (site, path, _, dice) => {
    const value = dice.pick([
      { vmSize: WORKER_SIZES[2] },
      { osDisk: { diskSizeGB: 512 } },
      { osDisk: { managedDisk: { storageAccountType: 'StandardSSD_LRS' } } },
      { spotVMOptions: {} },
    ]);
    await site.patch(path, withProvider(value));
    return value;
  }),
  'harden a MachineSet': inSet(async (site, path, { metadata }) => {
    await site.patch(
      path,
      withProvider({ securityProfile: { encryptionAtHost: true }, tags: { [THEIRS]: 'yes' } }),
    );
    // It goes with its set, if the file gives that up.
    site.lasting.set(`the hardening of ${metadata.name}`, async () => {
      const now = await site.get(path);
      const { securityProfile, tags } = now?.spec.template.spec.providerSpec.value ?? {};
      return (
        now?.metadata.uid !== metadata.uid || (securityProfile?.encryptionAtHost && tags?.[THEIRS])
      );
    });
  }),
  'delete a MachineSet': inSet((site, path) => site.remove(path)),
  'foreign MachineSet': inSet(async (site, _, { apiVersion, kind, metadata, spec }) => {
    const name = `${site.infraID}-${THEIRS}-${REGION}1`;
    const labels = {
      'machine.openshift.io/cluster-api-cluster': site.infraID,
      'machine.openshift.io/cluster-api-machineset': name,
    };
    const template = {
      metadata: { labels },
      spec: { providerSpec: spec.template.spec.providerSpec },
    };
    await site.create(PATHS.sets, {
      apiVersion,
      kind,
      metadata: { name, namespace: metadata.namespace },
      spec: { replicas: 1, selector: { matchLabels: labels }, template },
    });
  }),
  async 'edit the proxy and a manifest'(site) {
    const manifest = `${PATHS.configMaps}/first`;
    site.lasting.set('a key of a manifest', async () => (await site.get(manifest))?.data?.[THEIRS]);
    await site.patch(PATHS.proxy, { spec: { httpProxy: 'http://by-hand.example.com' } });
    await site.patch(manifest, { data: { [THEIRS]: 'yes' } });
  },
};

/** The cluster has taken in each change before the next move. */
export const changesByHand = (site: Site) =>
  Object.fromEntries(
    Object.entries({ ...IN_AZURE, ...IN_CLUSTER }).map(([name, change]) => [
      name,
      async (dice: Dice) => {
        const choice = await change(site, dice);
        await site.settle();
        return choice;
      },
    ]),
  );
