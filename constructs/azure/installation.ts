/* eslint-disable @typescript-eslint/no-require-imports -- a marketplace image needs no gallery */
import type { ITerraformDependable } from 'cdktf';
import type { Construct } from 'constructs';
import { plannedSubnets } from '../../config/azure-upi/network';
import { imageSourceOf, machinesOf } from '../../config/azure-upi/pools';
import type { AzureUpiConfig } from '../../config/azure-upi/schema';
import { Step } from '../core/step';
import { installerOf, type IgnitionInput, type InstallerRef, type SecretSources } from './contract';
import { InstallStorage } from './install-storage';
import type { Site } from './site';

/** What the installer contributes before a machine boots. */
export interface Installation {
  readonly installer: InstallerRef;
  readonly storage: InstallStorage;
  readonly ignition: ITerraformDependable;
  /** Present if the masters boot from the gallery. */
  readonly masterImageId?: string;
  /** Empty without a gallery. */
  readonly image: readonly ITerraformDependable[];
}

export function secretSources(config: AzureUpiConfig): SecretSources {
  const { installConfig, installConfigFile, pullSecretFile, credentialManifests } = config;
  return { installConfig, installConfigFile, pullSecretFile, credentialManifests };
}

function subnetsByZone(config: AzureUpiConfig, infraID: string): IgnitionInput['subnetsByZone'] {
  if (config.installConfig.platform.azure.outboundType !== 'NATGatewayMultiZone') return undefined;
  const zonal = plannedSubnets(config).flatMap(({ natGateway, suffix }) =>
    natGateway?.zone ? [[natGateway.zone, `${infraID}-${suffix}`] as const] : [],
  );
  return Object.fromEntries(zonal);
}

/** Adds the installer's download, the storage, the ignition files and the image. None needs the network. */
export function addInstallation(
  scope: Construct,
  site: Site,
  config: AzureUpiConfig,
): Installation {
  const { installConfig, vhdUrl, infra, extraManifests, extraManifestsFolder } = config;
  const installer = installerOf(config);
  const download = new Step<InstallerRef>(scope, 'installer', {
    run: 'azure/fetch-installer',
    input: installer,
  });
  const { customerManagedKey } = installConfig.platform.azure;
  const storage = new InstallStorage(scope, 'storage', { site, customerManagedKey });

  const images = {
    master: imageSourceOf(config, 'master'),
    worker: imageSourceOf(config, 'worker'),
  };
  const ignition = new Step<IgnitionInput>(scope, 'ignition', {
    run: 'azure/ignition',
    input: {
      ...secretSources(config),
      store: storage.ref,
      installer,
      infra,
      extraManifests,
      extraManifestsFolder,
      images,
      subnetsByZone: subnetsByZone(config, site.cluster.infraID),
    },
    // Each deploy until bootstrap has completed looks at whether the files are still good.
    triggers: storage.attempt,
    dependsOn: [download, storage.container],
  });

  const roles = (['master', 'worker'] as const).filter((role) => images[role] === 'gallery');
  if (roles.length === 0) return { installer, storage, ignition, image: [] };
  const securityType = roles
    .map((role) => machinesOf(installConfig, role).settings?.securityType)
    .find(Boolean);
  const { GalleryImage } = require('./gallery-image') as typeof import('./gallery-image');
  const props = { site, storage, installer, download, vhdUrl, securityType };
  const { version } = new GalleryImage(scope, 'image', props);
  const masterImageId = images.master === 'gallery' ? version.id : undefined;
  return { installer, storage, ignition, masterImageId, image: [version] };
}
