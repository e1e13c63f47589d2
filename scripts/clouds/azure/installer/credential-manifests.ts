import { OTHER_WAYS } from '../../../../config/azure-upi/credentials';
import { UserError } from '../../../../config/problems';
import type { Manifests } from '../../../openshift/manifests';
import { documentsIn, fromYaml } from '../../../openshift/yaml';
import { clientSecretData, type ClientSecret } from '../identity/own-principal';

/** The installer writes the secret that it signed in with, which is the deployer's. */
export function replaceClientSecret(manifests: Manifests, own: ClientSecret): void {
  const [found] = manifests.find<{ data: object }>(/99_cloud-creds-secret\.yaml$/);
  if (!found) {
    throw new UserError(
      "The installer wrote no 99_cloud-creds-secret.yaml, so the cluster might get the deployer's secret. Install another release, and report this one.",
    );
  }
  const [file, secret] = found;
  manifests.write(file, { ...secret, data: { ...secret.data, ...clientSecretData(own) } });
}

/** Only one of two objects of a name is created, and the cluster cannot do without ours. */
export function refuseOwnAuthentication(extra: Readonly<Record<string, string>>): void {
  for (const [file, text] of Object.entries(extra)) {
    const objects = documentsIn(text).map(fromYaml) as { apiVersion?: string; kind?: string }[];
    const isClash = objects.some(
      ({ apiVersion, kind }) =>
        kind === 'Authentication' && apiVersion === 'config.openshift.io/v1',
    );
    if (!isClash) continue;
    throw new UserError(
      `${file} in extraManifests holds the cluster's Authentication, which workload identity writes itself. Take it out, and patch that object after the install. ${OTHER_WAYS}`,
    );
  }
}
