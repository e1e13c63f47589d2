import { galleryName, nameIn } from '../../../config/azure-upi/names';
import type { ClusterRef } from '../../../constructs/azure/step-inputs';
import { NotYet, poll } from '../../support/poll';
import { API } from './api-versions';
import { ArmError, type Arm } from './arm';
import { ownersOf } from './inventory';

/** For a while after they have gone, Azure still counts the contents of a gallery or an image. */
function removeEmptied(arm: Arm, id: string): Promise<void> {
  const patience = {
    goal: `Azure to let go of ${nameIn(id)}`,
    timeout: '15m',
    remedy: 'Destroy again.',
  };
  return poll(patience, () =>
    arm.delete(id, API.galleries).catch((error: unknown) => {
      if (error instanceof ArmError && error.status === 409) return new NotYet(error.code);
      throw error;
    }),
  );
}

/** Deletes the gallery that the cluster was installed from, if there is one. */
export async function removeGallery(arm: Arm, { group, infraID }: ClusterRef): Promise<void> {
  const id = arm.resourceId(group, 'Microsoft.Compute/galleries', galleryName(infraID));
  const gallery = await arm.get(id, API.galleries);
  if (!gallery || !ownersOf(gallery.tags).includes(infraID)) return;
  console.log(`Deleting ${gallery.name}`);
  for (const image of await arm.list(`${id}/images`, API.galleries)) {
    for (const version of await arm.list(`${image.id}/versions`, API.galleries)) {
      await arm.delete(version.id, API.galleries);
    }
    await removeEmptied(arm, image.id);
  }
  await removeEmptied(arm, id);
}
