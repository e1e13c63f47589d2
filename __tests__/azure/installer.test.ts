import { readFileSync, statSync } from 'node:fs';
import { parse } from 'yaml';
import type { AzureUpiConfig } from '../../config/azure-upi';
import { InstallFolder } from '../../scripts/openshift/folder';
import { forInstaller } from '../../scripts/clouds/azure/installer/install-config';
import { toYaml } from '../../scripts/openshift/yaml';
import { readSecrets } from '../../scripts/clouds/azure/installer/secrets';
import { installerSignIn, writeSignIn } from '../../scripts/clouds/azure/installer/sign-in';
import { scratchFolder } from '../support/scratch';
import { loadCluster } from '../support/synth';
import { example } from './cluster';

const configOf = (file: object) => loadCluster(file).config as AzureUpiConfig;
const principal = { ARM_TENANT_ID: 'tenant', ARM_CLIENT_ID: 'client' };
const withEnv = (env: Record<string, string>) => jest.replaceProperty(process, 'env', env);
afterEach(() => jest.restoreAllMocks());

describe("the installer's credentials", () => {
  const written = (mode?: string) => {
    const folder = new InstallFolder(scratchFolder());
    const file = writeSignIn(folder, installerSignIn('sub', mode)).AZURE_AUTH_LOCATION!;
    return JSON.parse(readFileSync(file, 'utf8'));
  };
  const account = { subscriptionId: 'sub', tenantId: 'tenant', clientId: 'client' };

  test('a certificate in a variable becomes a private file', () => {
    withEnv({
      ...principal,
      ARM_CLIENT_CERTIFICATE: btoa('bundle'),
      ARM_CLIENT_CERTIFICATE_PASSWORD: 'pw',
    });
    const { clientCertificate, ...rest } = written('Manual');
    expect(rest).toEqual({ ...account, clientCertificatePassword: 'pw' });
    expect(readFileSync(clientCertificate, 'utf8')).toBe('bundle');
    expect(statSync(clientCertificate).mode & 0o777).toBe(0o600);
  });

  test('a managed identity is a file with neither secret nor certificate', () => {
    withEnv({ ...principal, ARM_USE_MSI: 'true' });
    expect(written('Manual')).toEqual(account);
  });

  test.each([{ ARM_USE_MSI: 'true' }, { ARM_CLIENT_CERTIFICATE_PATH: 'a.pfx' }])(
    '%j needs Manual mode',
    (env) => {
      withEnv({ ...principal, ...(env as object) });
      expect(() => written()).toThrow(/credentialsMode: Manual/);
    },
  );
});

test('everything that an install lacks is named at once, without quoting a secret', () => {
  withEnv({ OPENSHIFT_PULL_SECRET: '{"auths": hunter2' });
  const file = example('public');
  file.installConfig.credentialsMode = 'Manual';
  const read = () => readSecrets(configOf(file), 'sub');
  expect(read).toThrow(/OPENSHIFT_PULL_SECRET is not a pull secret.*\n.*az login.*\n.*ccoctl/);
  expect(read).not.toThrow(/hunter2/);
});

test('the installer gets unknown keys unchanged, and not what only Terraform builds', () => {
  const file = example('dual-stack');
  file.installConfig.future = { switch: 'on', time: '12:30', count: 2 };
  Object.assign(file.installConfig.platform.azure, {
    outboundType: 'NatGateway',
    userProvisionedDNS: 'Enabled',
  });
  const given = parse(
    toYaml(
      forInstaller(configOf(file).installConfig, { version: '4.21.0', subscriptionId: 'sub' }),
    ),
    {
      version: '1.1',
    },
  );
  expect(given.future).toEqual(file.installConfig.future);
  expect(given.networking.machineNetwork).toEqual([{ cidr: '10.0.0.0/16' }]);
  expect(given.platform.azure).toEqual({
    region: 'centralus',
    cloudName: 'AzurePublicCloud',
    baseDomainResourceGroupName: 'dns-rg',
    outboundType: 'Loadbalancer',
  });
});
