import {
  LinuxVirtualMachine,
  type LinuxVirtualMachineConfig,
} from '@cdktf/provider-azurerm/lib/linux-virtual-machine';
import { NetworkInterface } from '@cdktf/provider-azurerm/lib/network-interface';
import { NetworkInterfaceBackendAddressPoolAssociation } from '@cdktf/provider-azurerm/lib/network-interface-backend-address-pool-association';
import type { ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import { ADMIN_USER, ipConfigName, nicName, osDiskName } from '../../config/azure-upi/names';
import type { MarketplaceImage } from '../../config/azure-upi/pools';
import { hcl, localValue, quoted, type Expression } from '../core/expression';
import { pinAttribute } from '../core/pin';
import { TerraformData } from '../core/terraform-data';
import type { NetworkAttachment, MachineImage, MachineSpec } from './step-inputs';
import type { Destination } from './destination';
import { galleryNames } from './gallery-names';

/** Stands in for the ignition file when the machine must not be created. */
const REFUSED = quoted(Buffer.from('refused').toString('base64'));

// An edit of these would replace or restart all three masters at once, so Terraform ignores it.
// A step resizes them one at a time, and live-fields.ts compares their disks with the file.
const IGNORED = [
  'admin_ssh_key',
  'source_image_id',
  'source_image_reference',
  'size',
  'os_disk[0].disk_size_gb',
  'os_disk[0].storage_account_type',
];

export interface MasterProps {
  readonly destination: Destination;
  /** Such as `master-0`. */
  readonly name: string;
  readonly machine: MachineSpec;
  readonly attachment: NetworkAttachment;
  /** A zone, or else the installer's choice for this position, or else the availability set. */
  readonly placement:
    { readonly zone: string } | { readonly position: number; readonly availabilitySetId: string };
  /** The `InstallRecord`. */
  readonly record: Expression;
  /** Whether it may be made anew in a cluster that runs. */
  readonly isRebuilt: boolean;
  /** While it is true, a plan that would create or replace the VM fails. */
  readonly refuseCreation: Expression;
  /** The sweep must not run while a master exists, so the network interface depends on it. */
  readonly sweep: readonly ITerraformDependable[];
  /** What serves a new master its configuration. */
  readonly bootstrap: readonly ITerraformDependable[];
}

/** One control-plane machine. Its creation ends only when bootstrap has served it. */
export class Master extends Construct {
  readonly vm: LinuxVirtualMachine;
  readonly address: string;

  constructor(scope: Construct, id: string, props: MasterProps) {
    super(scope, id);
    const { destination, machine, attachment, placement, record } = props;
    const name = `${destination.cluster.infraID}-${props.name}`;
    const families = new Set(Object.values(attachment.pools).map(({ family }) => family));
    const wiring = new TerraformData(this, 'wiring', {
      triggers: [attachment.subnetId, [...families]],
    });
    const nic = new NetworkInterface(this, 'nic', {
      ...destination.placement,
      name: nicName(name),
      acceleratedNetworkingEnabled: machine.acceleratedNetworking,
      ipConfiguration: [...families].map((family) => ({
        name: ipConfigName(family),
        primary: family === 'v4',
        subnetId: attachment.subnetId,
        privateIpAddressVersion: `IP${family}`,
        privateIpAddressAllocation: 'Dynamic',
      })),
      dependsOn: [...props.sweep],
      // The cluster adds egress addresses.
      lifecycle: { ignoreChanges: ['ip_configuration'], replaceTriggeredBy: [wiring.address] },
    });
    this.address = nic.privateIpAddress;
    const memberships = Object.entries(attachment.pools).map(
      ([key, pool]) =>
        new NetworkInterfaceBackendAddressPoolAssociation(this, key, {
          networkInterfaceId: nic.id,
          ipConfigurationName: ipConfigName(pool.family),
          backendAddressPoolId: pool.id,
        }),
    );

    const mayBeUpgraded = props.isRebuilt && machine.image.source === 'release';
    const ignition = hcl`coalesce(base64encode(${record}.masterIgnition), ${REFUSED})`;
    this.vm = new LinuxVirtualMachine(this, 'vm', {
      ...destination.placement,
      ...hardware(name, machine),
      ...(mayBeUpgraded ? {} : imageArguments(machine.image, record)),
      ...('zone' in placement
        ? placement
        : {
            zone: String(hcl`try(${record}.masterZones[${placement.position}], null)`),
            availabilitySetId: String(
              hcl`length(${record}.masterZones) == 0 ? ${localValue(this, 'set', placement.availabilitySetId)} : null`,
            ),
          }),
      name,
      networkInterfaceIds: [nic.id],
      adminUsername: ADMIN_USER,
      disablePasswordAuthentication: true,
      adminSshKey: [{ username: ADMIN_USER, publicKey: String(hcl`${record}.machineKey`) }],
      allowExtensionOperations: false,
      customData: String(hcl`${props.refuseCreation} ? ${REFUSED} : ${ignition}`),
      dependsOn: [...memberships, ...props.bootstrap],
      lifecycle: {
        ignoreChanges: [
          ...IGNORED,
          ...('zone' in placement ? [] : ['zone', 'availability_set_id']),
        ],
      },
    });
    if (mayBeUpgraded) useInstalledImage(this.vm, destination, record);
    // A machine that exists keeps its old custom data in the plan, so only a new one is refused.
    pinAttribute(this.vm, 'custom_data', {
      wanted: ignition,
      accepts: (planned) => hcl`${planned} != ${REFUSED}`,
      complaint: () =>
        `${props.name} has vanished or would be replaced, and a new machine cannot join etcd by itself.`,
      remedy: `Set rebuildMasters: [${props.name}] and deploy, which replaces its etcd member. See "Rebuild a lost master" in docs/azure-upi-changes.md. If the whole group was deleted, destroy the cluster and deploy again.`,
    });
  }
}

function hardware(
  name: string,
  machine: MachineSpec,
): Pick<LinuxVirtualMachineConfig, 'size' | 'osDisk'> & Partial<LinuxVirtualMachineConfig> {
  const { identityId, bootLog, security } = machine;
  return {
    size: machine.size,
    osDisk: {
      name: osDiskName(name),
      // A write cache would put etcd's data at risk.
      caching: 'ReadOnly',
      storageAccountType: machine.diskType,
      diskSizeGb: machine.diskSizeGB,
      diskEncryptionSetId: machine.diskEncryptionSetId,
      securityEncryptionType: machine.confidentialDisk?.encryption,
      secureVmDiskEncryptionSetId: machine.confidentialDisk?.encryptionSetId,
    },
    encryptionAtHostEnabled: machine.encryptionAtHost || undefined,
    secureBootEnabled: security?.secureBoot,
    vtpmEnabled: security?.vTpm,
    additionalCapabilities: machine.ultraSsd ? { ultraSsdEnabled: true } : undefined,
    identity: identityId ? { type: 'UserAssigned', identityIds: [identityId] } : undefined,
    // cdktf would drop an empty block.
    bootDiagnostics: bootLog && { storageAccountUri: bootLog.storageUri ?? String(hcl`null`) },
  };
}

function imageArguments(
  image: MachineImage,
  record: Expression,
): Partial<LinuxVirtualMachineConfig> {
  if (image.source === 'gallery') return { sourceImageId: image.id };
  if (image.source === 'osImage') {
    const { publisher, offer, sku } = image.reference;
    const plan = image.hasPlan ? { publisher, product: offer, name: sku } : undefined;
    return { sourceImageReference: image.reference, plan };
  }
  return { sourceImageReference: releaseImage(record) };
}

/** A cluster that was installed from its gallery has recorded none, and its masters ignore it. */
function releaseImage(record: Expression): MarketplaceImage {
  const part = (key: string): string =>
    String(hcl`try(${record}.releaseImage[${quoted(key)}], "none")`);
  return {
    publisher: part('publisher'),
    offer: part('offer'),
    sku: part('sku'),
    version: part('version'),
  };
}

/** The file's release boots from the marketplace, but the cluster may have been installed with an older one. */
function useInstalledImage(
  vm: LinuxVirtualMachine,
  { cluster, groupId }: Destination,
  record: Expression,
): void {
  const isFromGallery = hcl`try(${record}.releaseImage, null) == null`;
  const { gallery, definition } = galleryNames(vm, cluster.infraID);
  const id = localValue(
    vm,
    'gallery_image',
    `${groupId}/providers/Microsoft.Compute/galleries/${gallery}/images/${definition}`,
  );
  vm.sourceImageId = String(hcl`${isFromGallery} ? ${id} : null`);
  vm.addOverride('dynamic.source_image_reference', {
    for_each: String(hcl`${isFromGallery} ? [] : [1]`),
    content: releaseImage(record),
  });
}
