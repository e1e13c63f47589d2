import { readManifestFolder } from '../../../../config/install-config/manifest-folder';
import type { MarketplaceImage } from '../../../../config/azure-upi/pools';
import { UserError } from '../../../../config/problems';
import type { IgnitionInput } from '../../../../constructs/azure/contract';
import type { InstallFile } from '../install-store';
import { inInstallFolder } from '../../../openshift/folder';
import { replaceInfraId } from '../../../openshift/infra-id';
import { forInstaller } from './install-config';
import { Installer } from '../../../openshift/installer';
import { Manifests, toYaml } from './manifests';
import type { InstallSecrets } from './secrets';
import { writeSignIn } from './sign-in';

export interface Generated {
  /** Secret. */
  readonly files: Readonly<Record<Exclude<InstallFile, 'ssh-key'>, string>>;
  readonly masterIgnition: string;
  readonly masterZones: readonly string[];
  readonly releaseImage?: MarketplaceImage;
}

function requireInfraId(actual: string | undefined, { store, installer }: IgnitionInput): void {
  if (actual === store.infraID) return;
  throw new UserError(
    `The installer of ${installer.version} chose the infra ID ${actual} instead of ${store.infraID}, so the cluster would not find its resources. Install another release, and report this one.`,
  );
}

/** Runs the installer for a new set of certificates and ignition files. */
export async function generateIgnition(
  input: IgnitionInput,
  { installConfig, signIn, credentialFiles }: InstallSecrets,
  sshKey: string,
): Promise<Generated> {
  const installer = await Installer.open(input.installer);
  const needsRelease = Object.values(input.images).includes('release');
  const releaseImage = needsRelease ? await installer.marketplaceImage() : undefined;
  const extra = input.extraManifestsFolder ? readManifestFolder(input.extraManifestsFolder) : {};
  const { httpProxy, httpsProxy } = installConfig.proxy ?? {};
  const secrets = [
    installConfig.pullSecret,
    signIn.clientSecret ?? '',
    ...[httpProxy, httpsProxy].map((address) => /\/\/(.*)@/.exec(address ?? '')?.[1] ?? ''),
  ];

  const { subscriptionId: account, infraID } = input.store;
  return inInstallFolder({ account, infraID }, async (folder) => {
    const options = { env: writeSignIn(folder, signIn), secrets };
    folder.write('install-config.yaml', toYaml(forInstaller(installConfig, sshKey)));
    await installer.run('create manifests', folder.path, options);
    // Only the installer's own provisioning reads it, and it holds the client secret in clear.
    folder.remove('cluster-api');
    replaceInfraId(folder, input.store.infraID);

    const manifests = new Manifests(folder, input);
    requireInfraId(manifests.infraID(), input);
    const masterZones = manifests.takeMasters();
    manifests.placeWorkers(releaseImage);
    if (installConfig.platform.azure.userProvisionedDNS === 'Enabled') manifests.dropDnsZones();
    if (input.infra) manifests.moveWorkloadsToInfra(extra);
    manifests.add(extra);
    for (const [file, text] of Object.entries(credentialFiles)) folder.write(file, text);

    await installer.run('create ignition-configs', folder.path, options);
    const metadata = folder.read('metadata.json');
    requireInfraId((JSON.parse(metadata) as { infraID?: string }).infraID, input);
    return {
      files: {
        'bootstrap.ign': folder.read('bootstrap.ign'),
        kubeconfig: folder.read('auth/kubeconfig'),
        'kubeadmin-password': folder.read('auth/kubeadmin-password'),
        'metadata.json': metadata,
      },
      masterIgnition: folder.read('master.ign'),
      masterZones,
      releaseImage,
    };
  });
}
