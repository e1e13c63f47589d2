import { setTimeout as sleep } from 'node:timers/promises';
import { VHD_CONTAINER } from '../../../../config/azure-upi/names';
import { UserError } from '../../../../config/problems';
import type { CopyVhdInput } from '../../../../constructs/azure/contract';
import { Arm } from '../arm';
import { InstallStore } from '../install-store';
import { releaseVhdUrl } from '../installer/images';
import { Installer } from '../../../openshift/installer';

const LONGEST_COPY_MINUTES = 120;
const LONGEST_PAUSE_SECONDS = 15;

/** Has Azure copy the VHD into the cluster's account. A copy that an earlier run began goes on. */
export async function run(input: CopyVhdInput): Promise<void> {
  const store = new InstallStore(await Arm.connect(input.store), input.store);
  const blob = store.blob(input.blob, VHD_CONTAINER);
  const inspect = (): ReturnType<typeof blob.getProperties> =>
    store.withAccess(() => blob.getProperties());
  const exists = await store.withAccess(() => blob.exists());
  const earlier = exists ? (await inspect()).copyStatus : undefined;

  if (earlier !== 'success' && earlier !== 'pending') {
    const url = input.vhdUrl ?? (await releaseVhdUrl(await Installer.open(input.installer)));
    const signature = input.vhdUrl && process.env.RHCOS_VHD_SAS?.replace(/^\?/, '');
    console.log(`Copying ${url}`);
    await store.withAccess(async () => {
      const copy = await blob.beginCopyFromURL(signature ? `${url}?${signature}` : url);
      copy.stopPolling();
    });
  }

  const deadline = Date.now() + LONGEST_COPY_MINUTES * 60_000;
  for (let round = 1; Date.now() < deadline; round++) {
    const { copyStatus, copyProgress = '', copyStatusDescription = '' } = await inspect();
    if (copyStatus === 'success') return;
    if (copyStatus !== 'pending') {
      throw new UserError(
        `The copy of the VHD ended as ${copyStatus}. ${copyStatusDescription} Deploy again.`,
      );
    }
    const [done = 0, total = 1] = copyProgress.split('/').map(Number);
    console.log(`Copied ${Math.floor((100 * done) / total)}% of the VHD.`);
    await sleep(Math.min(round, LONGEST_PAUSE_SECONDS) * 1000);
  }
  throw new UserError('The VHD is still being copied. Deploy again to go on waiting.');
}
