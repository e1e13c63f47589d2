// What the constructs hand to the deploy steps, and what the steps hand back.
import type { InstallConfig } from '../../config/azure-upi/install-config-schema';
import type { Family } from '../../config/azure-upi/names';
import type { ExistingNetwork } from '../../config/azure-upi/network';
import {
  architectureOf,
  type ImageSource,
  type MarketplaceImage,
} from '../../config/azure-upi/pools';
import type { AzureUpiConfig } from '../../config/azure-upi/schema';
import type { HostedCloudName } from '../../config/install-config/azure-cloud';
import type { InstallerRef } from '../../config/install-config/installer-ref';
import { isAtLeast } from '../../config/install-config/release';

export interface ClusterRef {
  readonly cloudName: HostedCloudName;
  readonly subscriptionId: string;
  readonly infraID: string;
  readonly group: string;
}

export interface StoreRef extends ClusterRef {
  readonly storageAccount: string;
}

export type { InstallerRef };

export function installerOf(config: AzureUpiConfig): InstallerRef {
  const { installConfig, openshiftVersion: version } = config;
  // Older releases have one stream, and a cluster of theirs keeps its image whatever the file says.
  const stream = isAtLeast(version, '4.21') && installConfig.osImageStream;
  return {
    ...config.installer,
    version,
    architecture: architectureOf(installConfig),
    stream: stream ? String(stream) : undefined,
  };
}

/** Where a step finds what is kept out of Terraform. */
export type SecretSources = Pick<
  AzureUpiConfig,
  'installConfig' | 'installConfigFile' | 'pullSecretFile' | 'credentialManifests'
>;

export type MachineImage =
  | { readonly source: 'gallery'; readonly id: string }
  | { readonly source: 'release' }
  | { readonly source: 'osImage'; readonly reference: MarketplaceImage; readonly hasPlan: boolean };

/** One VM's hardware, for Terraform's masters and the step's bootstrap machine alike. */
export interface MachineSpec {
  readonly size: string;
  readonly image: MachineImage;
  readonly diskSizeGB: number;
  readonly diskType: string;
  readonly diskEncryptionSetId?: string;
  readonly confidentialDisk?: { readonly encryption: string; readonly encryptionSetId?: string };
  readonly security?: {
    readonly type: string;
    readonly secureBoot: boolean;
    readonly vTpm: boolean;
  };
  readonly encryptionAtHost: boolean;
  readonly ultraSsd: boolean;
  readonly acceleratedNetworking: boolean;
  readonly identityId?: string;
  /** Without an address Azure keeps the log itself. */
  readonly bootLog?: { readonly storageUri?: string };
}

/** Where a control-plane machine's network interface belongs. */
export interface Attachment {
  readonly subnetId: string;
  /** The load balancers' pools, by name. */
  readonly pools: Readonly<Record<string, { readonly family: Family; readonly id: string }>>;
}

/** All that the cluster's manifests are made from. */
export interface ManifestSources extends SecretSources {
  readonly installer: InstallerRef;
  readonly infra?: AzureUpiConfig['infra'];
  readonly extraManifests?: string;
  readonly extraManifestsFolder?: string;
  readonly images: { readonly master: ImageSource; readonly worker: ImageSource };
  /** With a NAT gateway in each zone, the workers' subnet for each. */
  readonly subnetsByZone?: Readonly<Record<string, string>>;
}

export interface PreflightInput extends ManifestSources {
  readonly bootstrap: Pick<AzureUpiConfig['bootstrap'], 'type'>;
  readonly infraID: string;
  readonly subscriptionId: string;
  readonly existingNetwork?: ExistingNetwork;
  readonly subnetSecurityGroup: AzureUpiConfig['subnetSecurityGroup'];
}

export interface CopyVhdInput {
  readonly store: StoreRef;
  readonly installer: InstallerRef;
  readonly vhdUrl?: string;
  readonly blob: string;
}

export interface IgnitionInput extends ManifestSources {
  readonly store: StoreRef;
}

export interface DnsRecord {
  readonly name: string;
  readonly type: 'A' | 'AAAA';
  readonly value: string;
  readonly resolvedBy: string;
}

export interface CreateBootstrapInput extends Pick<SecretSources, 'installConfigFile'> {
  readonly store: StoreRef;
  readonly location: string;
  readonly tags: Readonly<Record<string, string>>;
  readonly machine: MachineSpec;
  readonly attachment: Attachment;
  readonly sshSourceRanges: readonly string[];
  readonly isPublic: boolean;
  readonly trust: Pick<InstallConfig, 'proxy' | 'additionalTrustBundle'>;
  /** The records that the user must create, with DNS of their own. */
  readonly dnsRecords: readonly DnsRecord[];
}

export interface WaitInput {
  readonly store: StoreRef;
  readonly installer: InstallerRef;
}

export interface WaitForBootstrapInput extends WaitInput {
  readonly attempt: string;
  readonly masterAddresses: readonly string[];
}

export interface WaitForInstallInput extends WaitInput {
  readonly domain: string;
  readonly hasOwnDns: boolean;
}

export interface DestroyInput {
  readonly cluster: ClusterRef;
  /** Whether the group goes with the cluster. */
  readonly ownsGroup: boolean;
  /** The public zone, and the cluster's name in it. */
  readonly publicDns?: { readonly group: string; readonly zone: string; readonly name: string };
  readonly deleteVolumes?: boolean;
}

/** The key of the install container's metadata that holds an `InstallRecord`, as base64 JSON. */
export const RECORD_KEY = 'record';

/** How far the install has come. Terraform reads it, so it holds no secret. */
export interface InstallRecord {
  /** When the ignition files were made, which also tells one set from another. */
  readonly generatedAt: string;
  /** Digests of what they were made from: what shapes the cluster, and the rest. */
  readonly settings: string;
  readonly secrets: string;
  /** A digest of the masters' settings that cannot change after their first boot. May be missing. */
  readonly controlPlane?: string;
  /** A CA certificate, an address and, from 4.19 on, the disk's layout. Empty if it was lost. */
  readonly masterIgnition: string;
  /** For Azure's administrator. Its private half is never kept. */
  readonly machineKey: string;
  /** The installer's choice for each master. Empty in a region without zones. */
  readonly masterZones: readonly string[];
  readonly releaseImage?: MarketplaceImage;
  /** What a master got if the file names no size. May be missing. */
  readonly defaultMasterSize?: string;
  /** The attempt in which bootstrap completed. */
  readonly bootstrapped?: string;
  readonly installed?: boolean;
}
