import type { MarketplaceImage } from '../../../../config/azure-upi/pools';
import { UserError } from '../../../../config/problems';
import type { Installer } from '../../../openshift/installer';

interface Extensions {
  readonly 'azure-disk'?: { readonly url?: string };
  readonly marketplace?: {
    readonly azure?: { readonly 'no-purchase-plan'?: { readonly hyperVGen2?: MarketplaceImage } };
  };
}

export async function releaseVhdUrl(installer: Installer): Promise<string> {
  const url = (await installer.imageExtensions<Extensions>())?.['azure-disk']?.url;
  if (url) return url;
  throw new UserError(
    `The installer of ${installer.ref.version} names no VHD. Set vhdUrl or osImage.`,
  );
}

/** The free image of generation 2. Its SKU cannot be worked out from the release's number. */
export async function releaseMarketplaceImage(installer: Installer): Promise<MarketplaceImage> {
  const offers = (await installer.imageExtensions<Extensions>())?.marketplace?.azure;
  const image = offers?.['no-purchase-plan']?.hyperVGen2;
  if (!image) {
    throw new UserError(
      `The installer of ${installer.ref.version} names no marketplace image. Set osImage or vhdUrl.`,
    );
  }
  const { publisher, offer, sku, version } = image;
  return { publisher, offer, sku, version };
}
