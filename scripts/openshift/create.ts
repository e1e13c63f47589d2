import { isMapping } from '../../config/mapping';
import { fieldName, UserError, type Path } from '../../config/problems';
import type { InstallFolder } from './folder';
import { replaceInfraId } from './infra-id';
import { InstallerFailure, type Installer, type RunOptions } from './installer';
import { Manifests } from './manifests';
import { toYaml } from './yaml';

/** The installer only warns of such a key, of the first one only, and then ignores it. */
const UNKNOWN_KEY = /json: unknown field \\?"([^"\\]+)/;

/** One folder's way from an install-config to ignition files. */
export interface Creation extends Pick<RunOptions, 'env' | 'secrets'> {
  readonly installer: Installer;
  readonly folder: InstallFolder;
  readonly infraID: string;
}

export interface IgnitionFiles {
  /** Secret. */
  readonly files: Readonly<
    Record<'bootstrap.ign' | 'kubeconfig' | 'kubeadmin-password' | 'metadata.json', string>
  >;
  readonly masterIgnition: string;
}

/** The installer names an unknown key without its place. */
function placesOf(key: string, value: unknown, path: Path = ['installConfig']): string[] {
  if (Array.isArray(value)) return value.flatMap((item, at) => placesOf(key, item, [...path, at]));
  return Object.entries(isMapping(value) ? value : {}).flatMap(([name, inner]) =>
    name === key && inner !== undefined
      ? [fieldName([...path, name])]
      : placesOf(key, inner, [...path, name]),
  );
}

function requireInfraId(actual: string | undefined, { installer, infraID }: Creation): void {
  if (actual === infraID) return;
  throw new UserError(
    `The installer of ${installer.ref.version} chose the infra ID ${actual} instead of ${infraID}, so the cluster would not find its resources. Install another release, and report this one.`,
  );
}

/** Has the installer judge the install-config and write the manifests, with our infra ID in them. */
export async function createManifests(creation: Creation, config: object): Promise<Manifests> {
  const { installer, folder, infraID, env, secrets } = creation;
  folder.write('install-config.yaml', toYaml(config));
  let unknownKey: string | undefined;
  const onLine = (line: string): void => void (unknownKey ??= UNKNOWN_KEY.exec(line)?.[1]);
  try {
    await installer.run('create manifests', folder.path, { env, secrets, onLine });
  } catch (error) {
    // What it refuses may follow from the key that it ignored.
    if (!(unknownKey && error instanceof InstallerFailure)) throw error;
  }
  if (unknownKey) {
    throw new UserError(
      `The installer of ${installer.ref.version} does not know the key "${unknownKey}" and would ignore it: ${placesOf(unknownKey, config).join(' or ')}. Correct or remove it, or install a release that has it.`,
    );
  }

  // Only the installer's own provisioning reads it, and it holds the cloud's secret in clear.
  folder.remove('cluster-api');
  replaceInfraId(folder, infraID);
  const manifests = new Manifests(folder);
  requireInfraId(manifests.infraID(), creation);
  return manifests;
}

/** Makes a new set of certificates and ignition files from the manifests. */
export async function createIgnition(creation: Creation): Promise<IgnitionFiles> {
  const { installer, folder, env, secrets } = creation;
  await installer.run('create ignition-configs', folder.path, { env, secrets });
  const metadata = folder.read('metadata.json');
  requireInfraId((JSON.parse(metadata) as { infraID?: string }).infraID, creation);
  return {
    files: {
      'bootstrap.ign': folder.read('bootstrap.ign'),
      kubeconfig: folder.read('auth/kubeconfig'),
      'kubeadmin-password': folder.read('auth/kubeadmin-password'),
      'metadata.json': metadata,
    },
    masterIgnition: folder.read('master.ign'),
  };
}
