import {
  LinuxVirtualMachine,
  type LinuxVirtualMachineConfig,
} from '@cdktf/provider-azurerm/lib/linux-virtual-machine';
import { NetworkInterface } from '@cdktf/provider-azurerm/lib/network-interface';
import { NetworkInterfaceBackendAddressPoolAssociation } from '@cdktf/provider-azurerm/lib/network-interface-backend-address-pool-association';
import type { ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import { ADMIN_USER, ipConfigName, nicName, osDiskName } from '../../config/azure-upi/names';
import { hcl, localValue, quoted, type Expression } from '../core/expression';
import { pinAttribute } from '../core/pin';
import { TerraformData } from '../core/terraform-data';
import type { NetworkAttachment, MachineImage, MachineSpec } from './step-inputs';
import type { Destination } from './destination';

/** Stands in for the ignition file when the machine must not be created. */
const REFUSED = quoted(Buffer.from('refused').toString('base64'));

// An edit of these would replace or restart all three masters at once, so Terraform ignores it.
// The plan compares the hardware with the file all the same: see live-fields.ts.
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

    const ignition = hcl`coalesce(base64encode(${record}.masterIgnition), ${REFUSED})`;
    this.vm = new LinuxVirtualMachine(this, 'vm', {
      ...destination.placement,
      ...hardware(name, machine),
      ...imageArguments(machine.image, record),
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
    // A machine that exists keeps its old custom data in the plan, so only a new one is refused.
    pinAttribute(this.vm, 'custom_data', {
      wanted: ignition,
      accepts: (planned) => hcl`${planned} != ${REFUSED}`,
      complaint: () =>
        `${props.name} has vanished or would be replaced, and a new machine cannot join etcd by itself.`,
      remedy: `Follow "Rebuild a lost master" in docs/azure-upi-changes.md: remove its etcd member as in OpenShift's "Replacing an unhealthy etcd member", then set rebuildMasters: [${props.name}].`,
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
  const part = (key: string): string => String(hcl`${record}.releaseImage[${quoted(key)}]`);
  return {
    sourceImageReference: {
      publisher: part('publisher'),
      offer: part('offer'),
      sku: part('sku'),
      version: part('version'),
    },
  };
}
