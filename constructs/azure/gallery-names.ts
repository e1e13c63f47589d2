import { Construct } from 'constructs';
import { hcl, localValue } from '../core/expression';
import { forget } from '../core/moves';
import { TerraformData } from '../core/terraform-data';

/** As in the installer's MachineSets. */
export function galleryNames(
  scope: Construct,
  infraID: string,
): { gallery: string; definition: string } {
  const compact = hcl`replace(${localValue(scope, 'infra_id', infraID)}, "-", "_")`;
  return { gallery: `gallery_${compact}`, definition: `${infraID}-gen2` };
}

const GALLERY_BLOCKS = {
  vhd: 'azurerm_storage_container',
  gallery: 'azurerm_shared_image_gallery',
  definition: 'azurerm_shared_image',
  version: 'azurerm_shared_image_version',
};

/**
 * An upgrade can lead to a release that needs no gallery, while the cluster's MachineSets still
 * boot from it. So it only leaves the state, and the sweep deletes it with the cluster.
 *
 * @param id that which the `GalleryImage` had
 */
export function leaveGallery(scope: Construct, id: string): void {
  // Only a block can tell how its stack names what stands at a place.
  const place = new Construct(scope, id);
  const addresses = Object.entries(GALLERY_BLOCKS).map(
    ([name, type]) => `${type}.${new TerraformData(place, name).friendlyUniqueId}`,
  );
  scope.node.tryRemoveChild(id);
  forget(scope, addresses);
}
