/** From 4.21 machines without a security type boot from this image instead of a gallery's. */
export const FIRST_MARKETPLACE_MINOR = 21;

export function marketplaceImage(minor: number, kind: 'gen1' | 'gen2' | 'arm') {
  // The SKU cannot be derived from the release.
  const skus =
    minor === 21
      ? { gen1: 'aro_420', gen2: '420-v2', arm: '420-arm' }
      : { gen1: 'aro_422', gen2: 'aro_422-v2', arm: 'aro_422-arm' };
  const sku = skus[kind];
  return {
    publisher: 'azureopenshift',
    offer: 'aro4',
    sku,
    version: minor === 21 ? '9.6.20251015' : '9.8.20260428',
  };
}

/** The Azure part of `coreos print-stream-json`. The two streams of 4.22 differ in the VHD alone. */
export function coreosStream(minor: number, stream = minor > 22 ? 'rhel-10' : 'rhel-9') {
  const current = stream === 'rhel-10' ? '10.2.20260423-0' : '9.6.20251015-1';
  const release = minor <= 18 ? `4${minor}.94.202410090804-0` : current;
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
