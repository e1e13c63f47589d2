import { BUILT_IN_ADDONS, isStorageAddon } from '../../../../config/ibm-roks/addons';
import type { SettleAddonsInput } from '../../../../constructs/ibm/step-inputs';
import { installAddon, isWorking } from '../addons';
import { ClusterApi } from '../cluster-api';
import { waitFor } from '../../../support/wait';

/** Does what no resource does, and waits for the listed add-ons: the provider accepts `critical`. */
export async function run(input: SettleAddonsInput): Promise<void> {
  const { listed, direct, removeUnlisted, keepStorage } = input;
  const api = new ClusterApi(input);
  const stays = (name: string): boolean =>
    [...listed, ...BUILT_IN_ADDONS].includes(name) || (keepStorage && isStorageAddon(name));

  const present = await api.addons();
  for (const addon of direct) {
    const live = present.find(({ name }) => name === addon.name);
    if (!live) await installAddon(api, addon);
    else if (addon.version && addon.version !== live.version)
      await api.changeAddons('update', [addon]);
  }
  const unlisted = removeUnlisted ? present.filter(({ name }) => !stays(name)) : [];
  if (unlisted.length > 0) {
    console.log(`Uninstalling ${unlisted.map(({ name }) => name).join(', ')}.`);
    await api.changeAddons(
      'uninstall',
      unlisted.map(({ name, version }) => ({ name, version })),
    );
  }

  await waitFor('the add-ons', input.timeouts.checks, async () => {
    const installed = await api.addons();
    const unwell = listed.flatMap((name) => {
      const addon = installed.find((candidate) => candidate.name === name);
      if (!addon) return `${name} is not installed.`;
      const { healthState, healthStatus = '' } = addon;
      const { version = addon.version } = direct.find((one) => one.name === name) ?? {};
      if (version !== addon.version) return `${name} is still at ${addon.version}.`;
      if (isWorking(addon)) return [];
      return `${name} is ${healthState || 'pending'}. ${healthStatus}`;
    });
    return unwell.join(' ');
  });
}
