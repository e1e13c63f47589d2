import type { UninstallAddonInput } from '../../../../constructs/ibm/step-inputs';
import { ClusterApi } from '../cluster-api';
import { unlessStatus } from '../request';

/** In a destroy the add-on is still listed. It then goes with the cluster, or stays if that does. */
export async function run({ name, listed, ...target }: UninstallAddonInput): Promise<void> {
  if (listed?.includes(name) ?? true) return;
  const api = new ClusterApi(target);
  const addon = (await unlessStatus(404, api.addons()))?.find((one) => one.name === name);
  if (!addon) return;
  console.log(`Uninstalling ${name}.`);
  await api.changeAddons('uninstall', [{ name, version: addon.version }]);
}
