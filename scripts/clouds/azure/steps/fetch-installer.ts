import type { InstallerRef } from '../../../../constructs/azure/contract';
import { Installer } from '../../../openshift/installer';

/** Fills the cache once, for the steps that then run side by side. */
export async function run(installer: InstallerRef): Promise<void> {
  await Installer.open(installer);
}
