import { BUILT_IN_ADDONS, isStorageAddon } from '../../../config/ibm-roks/addons';
import type { SettleAddonsInput } from '../../../constructs/ibm/step-inputs';
import { ClusterApi } from '../../ibm/cluster-api';
import { waitFor } from '../../ibm/wait';

const WORKING = ['normal', 'warning'];

/** Removes unlisted add-ons if asked, and waits for the listed: the provider accepts `critical`. */
export async function run(input: SettleAddonsInput): Promise<void> {
  const { listed, removeUnlisted, keepStorage } = input;
  const api = new ClusterApi(input);
  const stays = (name: string): boolean =>
    [...listed, ...BUILT_IN_ADDONS].includes(name) || (keepStorage && isStorageAddon(name));

  const unlisted = removeUnlisted ? (await api.addons()).filter(({ name }) => !stays(name)) : [];
  if (unlisted.length > 0) {
    console.log(`Uninstalling ${unlisted.map(({ name }) => name).join(', ')}.`);
    const addons = unlisted.map(({ name, version }) => ({ name, version }));
    const body = { addons, enable: false, update: false };
    await api.call(`/v1/clusters/${api.id}/addons`, { method: 'PATCH', body });
  }

  await waitFor('the add-ons', input.timeouts.checks, async () => {
    const installed = await api.addons();
    const unwell = listed.flatMap((name) => {
      const addon = installed.find((candidate) => candidate.name === name);
      if (!addon) return `${name} is not installed.`;
      const { healthState, healthStatus = '' } = addon;
      if (WORKING.includes(healthState ?? '')) return [];
      return `${name} is ${healthState || 'pending'}. ${healthStatus}`;
    });
    return unwell.join(' ');
  });
}
