import { hasIpv6 } from '../../../../config/azure-upi/network';
import type { MarketplaceImage } from '../../../../config/azure-upi/pools';
import { UserError } from '../../../../config/problems';
import type { IgnitionInput } from '../../../../constructs/azure/contract';

export const INFRA_ROLE = 'node-role.kubernetes.io/infra';
const LABEL = 'machine.openshift.io/cluster-api';

interface Labelled {
  labels?: Record<string, string>;
}

export interface MachineSpec {
  metadata?: Labelled;
  taints?: object[];
  providerSpec: {
    value: {
      zone?: string;
      subnet: string;
      publicLoadBalancer?: string;
      vmSize: string;
      location: string;
      osDisk: { diskSizeGB: number };
      image: Partial<MarketplaceImage> & { resourceID?: string; type?: string };
    };
  };
}

export interface MachineSet {
  metadata: Labelled & { name: string };
  spec: {
    replicas: number;
    selector: { matchLabels: Record<string, string> };
    template: { metadata: Labelled; spec: MachineSpec };
  };
}

/** The installer names an image without "-gen2" for a size that cannot boot a newer one. */
export function requireGeneration2({ providerSpec: { value } }: MachineSpec): void {
  if (!value.image.resourceID || /-gen2(\/versions\/[^/]+)?$/.test(value.image.resourceID)) return;
  throw new UserError(`${value.vmSize} boots only generation 1 images. Choose a newer size.`);
}

/** Points a set at the image and the subnet that Terraform provides. */
export function placeMachineSet(
  set: MachineSet,
  { store, images, subnetsByZone, installConfig }: IgnitionInput,
  releaseImage?: MarketplaceImage,
): void {
  const { value } = set.spec.template.spec.providerSpec;
  const none = { publisher: '', offer: '', sku: '', version: '', resourceID: '' };
  if (images.worker === 'gallery') {
    requireGeneration2(set.spec.template.spec);
    const gallery = `gallery_${store.infraID.replaceAll('-', '_')}`;
    const resourceID = `/resourceGroups/${store.group}/providers/Microsoft.Compute/galleries/${gallery}/images/${store.infraID}-gen2/versions/latest`;
    value.image = { ...none, resourceID };
  } else if (images.worker === 'release' && value.image.resourceID) {
    value.image = { ...none, ...releaseImage, type: 'MarketplaceNoPlan' };
  }
  if (hasIpv6(installConfig)) delete value.publicLoadBalancer;
  if (!subnetsByZone) return;
  const subnet = subnetsByZone[value.zone ?? ''];
  if (!subnet) {
    throw new UserError(
      `NATGatewayMultiZone needs zones, and ${value.vmSize} has none in ${value.location}. Use NATGatewaySingleZone.`,
    );
  }
  value.subnet = subnet;
}

/** A MachineSet for each zone, like the workers' but for its role, size and taint. */
export function infraMachineSets(
  workers: readonly MachineSet[],
  infra: NonNullable<IgnitionInput['infra']>,
  infraID: string,
): MachineSet[] {
  const zoneOf = (set: MachineSet): string => set.spec.template.spec.providerSpec.value.zone ?? '';
  const zones = infra.zones?.length ? infra.zones : [...new Set(workers.map(zoneOf))];
  return zones.map((zone, index) => {
    const model = workers.find((set) => zoneOf(set) === zone) ?? workers[0];
    const set = structuredClone(model as MachineSet);
    const { template, selector } = set.spec;
    const { value } = template.spec.providerSpec;
    const name = `${infraID}-infra-${value.location}${zone}`;
    const role = { [`${LABEL}-machine-role`]: 'infra', [`${LABEL}-machine-type`]: 'infra' };
    const member = { [`${LABEL}-machineset`]: name };

    set.metadata = { ...set.metadata, name, labels: { ...set.metadata.labels, ...role } };
    set.spec.replicas = Math.floor((infra.replicas + zones.length - 1 - index) / zones.length);
    selector.matchLabels = { ...selector.matchLabels, ...member };
    template.metadata.labels = { ...template.metadata.labels, ...role, ...member };
    template.spec.metadata = { labels: { [INFRA_ROLE]: '' } };
    template.spec.taints = [{ key: INFRA_ROLE, effect: 'NoSchedule' }];
    value.zone = zone;
    value.vmSize = infra.type || value.vmSize;
    value.osDisk.diskSizeGB = infra.diskSizeGB || value.osDisk.diskSizeGB;
    return set;
  });
}
