import {
  findRelease,
  installAddon,
  listAddons,
  removeAddon,
  upgradeAddon,
  waitForAddons,
} from '../cloud/addons';
import type { Cloud } from '../cloud/cloud';
import type { Cluster } from '../cloud/model';
import type { Context, Resource, ResourceData } from '../plugin/resource';

type Installed = ReturnType<typeof addonAttributes>[number];
type Wanted = Pick<Installed, 'name' | 'version' | 'parameters_json'>;

export function addonAttributes(cloud: Cloud, cluster: Cluster) {
  return listAddons(cloud, cluster).map((addon) => ({
    ...addon,
    target_version: addon.targetVersion,
    health_state: addon.healthState,
    health_status: addon.healthStatus,
    // Never read back. Terraform therefore fails to match a block that has no version.
    parameters_json: '',
  }));
}

const wantedOf = (data: ResourceData) =>
  data.list<Wanted>('addons').map((addon) => ({ ...addon, version: addon.version ?? '' }));

function optionsOf(cloud: Cloud, { name, version, parameters_json }: Wanted) {
  if (!parameters_json) return {};
  const release = version && findRelease(cloud, name, version);
  if (!release) throw new Error('Incorrect AddOn Name or Version provided');
  if (!release.options) throw new Error(`Plugin crashed: ${name} has no options template`);
  const given = JSON.parse(parameters_json);
  for (const [key, value] of Object.entries(given)) {
    if (!(key in release.options)) throw new Error(`Parameter Mismatch - ${key} not found`);
    if (typeof value !== 'string') throw new Error(`Plugin crashed: ${key} is not a string`);
  }
  return { ...release.options, ...given };
}

async function changeVersion(cloud: Cloud, cluster: Cluster, old: Installed, wanted: Wanted) {
  const { name, version } = wanted;
  if (old.version === version) return;
  if (old.allowed_upgrade_versions?.includes(version)) {
    await upgradeAddon(cloud, cluster, name, version);
  } else if (version === old.target_version) {
    await removeAddon(cloud, cluster, name);
    await installAddon(cloud, cluster, wanted);
  } else {
    throw new Error('The given addon is not provided with upgradable or updatable version');
  }
}

async function read(data: ResourceData, { cloud }: Context) {
  const cluster = cloud.findCluster(data.id);
  if (!cluster) return data.set({ id: null });
  // An import has no list of managed add-ons, so it takes on all that are installed.
  const managed = data.flag('manage_all_addons') ? [] : data.list('managed_addons');
  data.set({
    cluster: data.id,
    resource_group_id: data.text('resource_group_id'),
    managed_addons: managed,
    addons: addonAttributes(cloud, cluster).filter(
      ({ name }) => managed.length === 0 || managed.includes(name),
    ),
  });
}

export const containerAddons: Resource = {
  rules: {
    replaces: ['resource_group_id'],
    defaults: { manage_all_addons: true, 'addons.parameters_json': '' },
    identity: { addons: ['name', 'version'] },
  },
  read,

  async create(data, context) {
    const { cloud } = context;
    const cluster = cloud.cluster(data.text('cluster'));
    const installed = addonAttributes(cloud, cluster);
    const missing: [Wanted, Record<string, string>][] = [];
    for (const wanted of wantedOf(data)) {
      const old = installed.find(({ name }) => name === wanted.name);
      if (old) await changeVersion(cloud, cluster, old, wanted);
      else missing.push([wanted, optionsOf(cloud, wanted)]);
    }
    for (const [wanted, options] of missing) await installAddon(cloud, cluster, wanted, options);
    await waitForAddons(cloud, cluster);
    data.set({ id: data.text('cluster'), managed_addons: wantedOf(data).map(({ name }) => name) });
    await read(data, context);
  },

  async update(data, context) {
    const { cloud } = context;
    const cluster = cloud.cluster(data.id);
    const [before, after] = [data.oldList<Installed>('addons'), wantedOf(data)];
    if (data.changed('addons')) {
      const added: Wanted[] = [];
      for (const wanted of after) {
        const old = before.find(({ name }) => name === wanted.name);
        if (old) await changeVersion(cloud, cluster, old, wanted);
        else added.push(wanted);
      }
      // Parameters are sent only when the resource is created.
      for (const wanted of added) await installAddon(cloud, cluster, wanted);
      for (const { name } of before) {
        if (!after.some((wanted) => wanted.name === name)) await removeAddon(cloud, cluster, name);
      }
      await waitForAddons(cloud, cluster);
    }
    data.set({ managed_addons: after.map(({ name }) => name) });
    await read(data, context);
  },

  async delete(data, { cloud, successor }) {
    const installed = wantedOf(data);
    // The SDK mixes the successor's `parameters_json` into the delete, under the hash of its name and
    // version. If that is not the installed one's hash, a nameless add-on takes its place.
    const nameless = ((successor?.addons ?? []) as Wanted[])
      .filter(
        (next) => !installed.some((old) => old.name === next.name && old.version === next.version),
      )
      .map(({ parameters_json }) => ({ name: '', version: '', parameters_json }));
    for (const addon of nameless.length > 0 ? nameless : installed) {
      optionsOf(cloud, addon);
      await removeAddon(cloud, cloud.cluster(data.id), addon.name);
    }
  },
};
