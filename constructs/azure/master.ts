import {
  LinuxVirtualMachine,
  type LinuxVirtualMachineConfig,
} from '@cdktf/provider-azurerm/lib/linux-virtual-machine';
import { NetworkInterface } from '@cdktf/provider-azurerm/lib/network-interface';
import { NetworkInterfaceBackendAddressPoolAssociation } from '@cdktf/provider-azurerm/lib/network-interface-backend-address-pool-association';
import type { ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import { ADMIN_USER, ipConfigName, nicName, osDiskName } from '../../config/azure-upi/names';
import { named } from '../core/expressions';
import { TerraformData } from '../core/terraform-data';
import type { Attachment, MachineImage, MachineSpec } from './contract';
import type { Site } from './site';

/** Stands in for the ignition file when the machine must not be created. */
const REFUSED = Buffer.from('refused').toString('base64');

// What a machine was created from stays as it was. Terraform would resize all three at once.
const IGNORED = [
  'custom_data',
  'admin_ssh_key',
  'source_image_id',
  'source_image_reference',
  'size',
  'os_disk[0].disk_size_gb',
];

export interface MasterProps {
  readonly site: Site;
  /** Such as `master-0`. */
  readonly name: string;
  readonly machine: MachineSpec;
  readonly attachment: Attachment;
  /** A zone, or else the installer's choice for this position, or else the availability set. */
  readonly placement:
    { readonly zone: string } | { readonly position: number; readonly availabilitySetId: string };
  /** An expression for the `InstallRecord`. */
  readonly record: string;
  /** An expression: while it is true, a plan that would create or replace the VM fails. */
  readonly refuseCreation: string;
  /** The network interface is destroyed before these are. */
  readonly sweep: readonly ITerraformDependable[];
  readonly bootstrap: readonly ITerraformDependable[];
}

/** One control-plane machine. Its creation ends only when bootstrap has served it. */
export class Master extends Construct {
  readonly vm: LinuxVirtualMachine;
  readonly address: string;

  constructor(scope: Construct, id: string, props: MasterProps) {
    super(scope, id);
    const { site, machine, attachment, placement, record } = props;
    const name = `${site.cluster.infraID}-${props.name}`;
    const families = new Set(Object.values(attachment.pools).map(({ family }) => family));
    const wiring = new TerraformData(this, 'wiring', {
      triggers: [attachment.subnetId, [...families]],
    });
    const nic = new NetworkInterface(this, 'nic', {
      ...site.placement,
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

    const ignition = `${record}.masterIgnition`;
    this.vm = new LinuxVirtualMachine(this, 'vm', {
      ...site.placement,
      ...hardware(name, machine),
      ...imageArguments(machine.image, record),
      ...('zone' in placement
        ? placement
        : {
            zone: `\${try(${record}.masterZones[${placement.position}], null)}`,
            availabilitySetId: `\${length(${record}.masterZones) == 0 ? ${named(this, 'set', placement.availabilitySetId)} : null}`,
          }),
      name,
      networkInterfaceIds: [nic.id],
      adminUsername: ADMIN_USER,
      disablePasswordAuthentication: true,
      adminSshKey: [{ username: ADMIN_USER, publicKey: `\${${record}.machineKey}` }],
      allowExtensionOperations: false,
      customData: `\${${props.refuseCreation} ? "${REFUSED}" : coalesce(base64encode(${ignition}), "${REFUSED}")}`,
      dependsOn: [...memberships, ...props.bootstrap],
      lifecycle: {
        ignoreChanges: [
          ...IGNORED,
          ...('zone' in placement ? [] : ['zone', 'availability_set_id']),
        ],
        // A machine that exists keeps its old custom data in the plan; only a new one gets this.
        postcondition: [
          {
            condition: `\${self.custom_data != "${REFUSED}"}`,
            errorMessage: `${props.name} has vanished or would be replaced, and a new machine cannot join etcd by itself. Follow "Rebuild a lost master" in docs/azure-upi-changes.md: remove its etcd member as in OpenShift's "Replacing an unhealthy etcd member", then set rebuildMasters: [${props.name}].`,
          },
        ],
      },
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
    bootDiagnostics: bootLog && { storageAccountUri: bootLog.storageUri ?? '${null}' },
  };
}

function imageArguments(image: MachineImage, record: string): Partial<LinuxVirtualMachineConfig> {
  if (image.source === 'gallery') return { sourceImageId: image.id };
  if (image.source === 'osImage') {
    const { publisher, offer, sku } = image.reference;
    const plan = image.hasPlan ? { publisher, product: offer, name: sku } : undefined;
    return { sourceImageReference: image.reference, plan };
  }
  const part = (key: string): string => `\${${record}.releaseImage.${key}}`;
  return {
    sourceImageReference: {
      publisher: part('publisher'),
      offer: part('offer'),
      sku: part('sku'),
      version: part('version'),
    },
  };
}
