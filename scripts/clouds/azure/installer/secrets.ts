import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { InstallConfig } from '../../../../config/azure-upi/install-config-schema';
import { readManifestFolder } from '../../../../config/install-config/manifest-folder';
import { UserError } from '../../../../config/problems';
import { readTextFile } from '../../../../config/source/text-file';
import type { SecretSources } from '../../../../constructs/azure/step-inputs';
import { pullSecretOf } from '../../../openshift/pull-secret';
import { restoreWithheld } from '../../../openshift/withheld';
import { installerSignIn, type InstallerSignIn } from './sign-in';

/** All that an install needs and Terraform must not see. */
export interface InstallSecrets {
  /** Whole again, with the pull secret. */
  readonly installConfig: InstallConfig & { readonly pullSecret: string };
  readonly signIn: InstallerSignIn;
  /** In Manual mode, by their path in ccoctl's folder. */
  readonly credentialFiles: Readonly<Record<string, string>>;
}

export function credentialFilesOf({
  installConfig,
  credentialManifests: folder,
}: SecretSources): Record<string, string> {
  if (installConfig.credentialsMode !== 'Manual') return {};
  if (!folder) {
    throw new UserError(
      'In Manual mode the cluster needs its credentials as manifests. Run `ccoctl azure create-all`, and set credentialManifests to its output folder.',
    );
  }
  const inner = join(folder, 'manifests');
  const manifests = readManifestFolder(existsSync(inner) ? inner : folder);
  const keys = existsSync(join(folder, 'tls')) ? readdirSync(join(folder, 'tls')) : [];
  return Object.fromEntries([
    ...Object.entries(manifests).map(([name, text]) => [`manifests/${name}`, text] as const),
    ...keys.map((name) => [`tls/${name}`, readTextFile(join(folder, 'tls', name))] as const),
  ]);
}

/** Throws one error with everything that is missing. */
export function readSecrets(sources: SecretSources, subscriptionId: string): InstallSecrets {
  const config = restoreWithheld(sources.installConfig, sources.installConfigFile);
  const problems: string[] = [];
  const attempt = <Value>(read: () => Value): Value | undefined => {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      problems.push(error.message);
      return undefined;
    }
  };
  const pullSecret = attempt(() => pullSecretOf(config, sources.pullSecretFile));
  const signIn = attempt(() => installerSignIn(subscriptionId, config.credentialsMode));
  const credentialFiles = attempt(() => credentialFilesOf(sources));
  if (!pullSecret || !signIn || !credentialFiles) throw new UserError(problems.join('\n'));
  return { installConfig: { ...config, pullSecret }, signIn, credentialFiles };
}
