import { hasIpv6, subnetNames } from '../../../../config/azure-upi/network';
import { machinesOf, type MarketplaceImage } from '../../../../config/azure-upi/pools';
import { isAtLeast } from '../../../../config/install-config/release';
import { UserError } from '../../../../config/problems';
import type { ClusterRef, ManifestSources } from '../../../../constructs/azure/step-inputs';
import { machineSpec } from '../../../../constructs/azure/machine-spec';
import type { Manifests } from '../../../openshift/manifests';
import type { Sizes } from '../doctor/sizes';
import { infraMachineSets } from './infra-machine-sets';
import { KNOWN_SINCE } from './install-config';

interface Labelled {
  labels?: Record<string, string>;
}

interface Disk {
  diskSizeGB: number;
  managedDisk?: { storageAccountType?: string };
}

export interface ProviderSpec {
  zone?: string;
  subnet: string;
  publicLoadBalancer?: string;
  acceleratedNetworking?: boolean;
  vmSize: string;
  location: string;
  osDisk: Disk;
  dataDisks?: Disk[];
  diagnostics?: { boot?: object };
  image: Partial<MarketplaceImage> & { resourceID?: string; type?: string };
}

export interface MachineSpec {
  metadata?: Labelled;
  taints?: object[];
  providerSpec: { value: ProviderSpec };
}

export interface MachineSet {
  metadata: Labelled & { name: string };
  spec: {
    replicas: number;
    selector: { matchLabels: Record<string, string> };
    template: { metadata: Labelled; spec: MachineSpec };
  };
}

export interface MachineSetSources extends ManifestSources {
  readonly cluster: ClusterRef;
  readonly sizes: Sizes;
  readonly releaseImage?: MarketplaceImage;
}

/** The gallery's image and the release's are of generation 2. */
export function requireGeneration2({ providerSpec: { value } }: MachineSpec, sizes: Sizes): void {
  const size = sizes(value.vmSize);
  if (!size || size.capabilities.HyperVGenerations?.includes('V2')) return;
  throw new UserError(`${value.vmSize} boots only generation 1 images. Choose a newer size.`);
}

/** Sees to what an older installer was not told. `position` is the set's among the workers'. */
function addNewerSettings(value: ProviderSpec, position: number, sources: MachineSetSources): void {
  const { installConfig, installer, cluster } = sources;
  const subnets = subnetNames(installConfig.platform.azure, 'node').sort();
  if (!isAtLeast(installer.version, KNOWN_SINCE.subnets)) {
    value.subnet = subnets[position % subnets.length] ?? value.subnet;
  }

  const workers = machinesOf(installConfig, 'worker');
  if (isAtLeast(installer.version, KNOWN_SINCE.bootDiagnostics) || !workers.bootDiagnostics) return;
  const { bootLog } = machineSpec(workers, { cluster });
  const boot = bootLog?.storageUri
    ? {
        storageAccountType: 'CustomerManaged',
        customerManaged: { storageAccountURI: bootLog.storageUri },
      }
    : { storageAccountType: 'AzureManaged' };
  if (bootLog) value.diagnostics = { boot };
}

function imageOf({ images, cluster, releaseImage }: MachineSetSources): ProviderSpec['image'] {
  const none = { publisher: '', offer: '', sku: '', version: '', resourceID: '' };
  if (images.worker === 'release') return { ...none, ...releaseImage, type: 'MarketplaceNoPlan' };
  const gallery = `gallery_${cluster.infraID.replaceAll('-', '_')}`;
  const resourceID = `/resourceGroups/${cluster.group}/providers/Microsoft.Compute/galleries/${gallery}/images/${cluster.infraID}-gen2/versions/latest`;
  return { ...none, resourceID };
}

/** Points a set at the image and the subnet that Terraform provides. */
function place(spec: MachineSpec, sources: MachineSetSources): void {
  const { value } = spec.providerSpec;
  if (sources.images.worker !== 'osImage') {
    requireGeneration2(spec, sources.sizes);
    value.image = imageOf(sources);
  }
  if (hasIpv6(sources.installConfig)) delete value.publicLoadBalancer;
  if (!sources.subnetsByZone) return;
  const subnet = sources.subnetsByZone[value.zone ?? ''];
  if (!subnet) {
    throw new UserError(
      `NATGatewayMultiZone has no gateway for ${value.vmSize} in ${value.location}${value.zone ? `, zone ${value.zone}` : ', where that size has no zones'}. Name its zones, or use NATGatewaySingleZone.`,
    );
  }
  value.subnet = subnet;
}

/** Fits the workers' MachineSets to the infrastructure, and adds those of the infra nodes. */
export function writeMachineSets(manifests: Manifests, sources: MachineSetSources): void {
  const { infra, cluster, sizes } = sources;
  const workers = manifests.find<MachineSet>(/_worker-machineset-\d/);
  const sets = workers.map(([, set]) => set);
  sets.forEach(({ spec }, position) =>
    addNewerSettings(spec.template.spec.providerSpec.value, position, sources),
  );
  const size = infra?.type ? sizes(infra.type) : undefined;
  const added = (infra ? infraMachineSets(sets, infra, cluster.infraID, size) : []).map(
    (set, index) =>
      [`openshift/99_openshift-cluster-api_infra-machineset-${index}.yaml`, set] as const,
  );
  for (const [file, set] of [...workers, ...added]) {
    place(set.spec.template.spec, sources);
    manifests.write(file, set);
  }
}
