import { resolve } from 'node:path';
import { UserError } from '../../../../config/problems';
import { isOn, variable, variableOrFile } from '../credentials';
import type { InstallFolder } from '../../../openshift/folder';

/** The installer's credentials file. With neither secret nor certificate it uses a managed identity. */
export interface InstallerSignIn {
  readonly subscriptionId: string;
  readonly tenantId: string;
  readonly clientId?: string;
  readonly clientSecret?: string;
  readonly clientCertificate?: string;
  readonly clientCertificatePassword?: string;
  /** Base64, until it is written to a file. */
  readonly inlineCertificate?: string;
}

/** From the ARM_* variables, in the provider's order. */
export function installerSignIn(subscriptionId: string, credentialsMode?: string): InstallerSignIn {
  const tenantId = variable('ARM_TENANT_ID');
  const clientId = variableOrFile('ARM_CLIENT_ID');
  const clientSecret = variableOrFile('ARM_CLIENT_SECRET');
  const inlineCertificate = variable('ARM_CLIENT_CERTIFICATE');
  const path = variable('ARM_CLIENT_CERTIFICATE_PATH');
  const hasCertificate = clientId && (inlineCertificate || path);
  const hasSecret = clientId && clientSecret;
  if (!tenantId || !(hasCertificate || hasSecret || isOn('ARM_USE_MSI'))) {
    throw new UserError(
      'openshift-install cannot use `az login` or OIDC. For the install, set ARM_TENANT_ID and either ARM_CLIENT_ID with ARM_CLIENT_SECRET or ARM_CLIENT_CERTIFICATE_PATH, or ARM_USE_MSI.',
    );
  }
  const principal = { subscriptionId, tenantId, clientId };
  const isManual = credentialsMode === 'Manual';
  if (hasSecret && !(hasCertificate && isManual)) return { ...principal, clientSecret };
  if (!isManual) {
    throw new UserError(
      'In Passthrough mode the installer takes no certificate or managed identity. Set ARM_CLIENT_SECRET. A new cluster can instead leave out credentialsMode, and gets workload identity.',
    );
  }
  if (!hasCertificate) return principal;
  return {
    ...principal,
    inlineCertificate,
    clientCertificate: path && resolve(path),
    clientCertificatePassword: process.env.ARM_CLIENT_CERTIFICATE_PASSWORD,
  };
}

/** Returns the environment that points the installer to the file, and so away from ~/.azure. */
export function writeSignIn(
  folder: InstallFolder,
  signIn: InstallerSignIn,
): Record<string, string> {
  const { inlineCertificate, ...file } = signIn;
  const clientCertificate = inlineCertificate
    ? folder.write('azure/certificate.pfx', Buffer.from(inlineCertificate, 'base64'))
    : file.clientCertificate;
  const content = JSON.stringify({ ...file, clientCertificate });
  return { AZURE_AUTH_LOCATION: folder.write('azure/credentials.json', content) };
}
