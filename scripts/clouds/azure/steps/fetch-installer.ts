import type { InstallerRef } from '../../../../config/install-config/installer-ref';
import { Installer } from '../../../openshift/installer';

/** Fills the cache once, for the preflight and the steps after it. */
export async function run(installer: InstallerRef): Promise<void> {
  await Installer.open(installer);
}
