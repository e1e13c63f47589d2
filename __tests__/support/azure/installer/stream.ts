/** From 4.21 machines boot from this image, and the installer makes no gallery. */
export const FIRST_MARKETPLACE_MINOR = 21;

export function marketplaceImage(minor: number, kind: 'gen1' | 'gen2' | 'arm') {
  const sku = { gen1: `aro_4${minor}`, gen2: `aro_4${minor}-v2`, arm: `aro_4${minor}-arm` }[kind];
  return { publisher: 'azureopenshift', offer: 'aro4', sku, version: '9.6.20251015' };
}

/** The Azure part of `coreos print-stream-json`. */
export function coreosStream(minor: number) {
  const release = minor <= 18 ? `4${minor}.94.202410090804-0` : '9.6.20251015-1';
  const architecture = (name: string, images: object) => ({
    artifacts: {},
    'rhel-coreos-extensions': {
      'azure-disk': {
        release,
        url: `https://rhcos.blob.core.windows.net/imagebucket/rhcos-${release}-azure.${name}.vhd`,
      },
      ...(minor >= FIRST_MARKETPLACE_MINOR && {
        marketplace: { azure: { 'no-purchase-plan': images } },
      }),
    },
  });
  return {
    // As in the real installer, this name lags behind the release.
    stream: `rhcos-4.${minor - 2}`,
    architectures: {
      aarch64: architecture('aarch64', { hyperVGen2: marketplaceImage(minor, 'arm') }),
      x86_64: architecture('x86_64', {
        hyperVGen1: marketplaceImage(minor, 'gen1'),
        hyperVGen2: marketplaceImage(minor, 'gen2'),
      }),
    },
  };
}
