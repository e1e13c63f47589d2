import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ACCOUNT, PULL_SECRET, REAL_INSTALLER, startAzure, type Azure } from '../support/azure';
import { scratchFolder } from '../support/scratch';

const PINNED = { UUID: '12345678-1234-4234-8234-123456789abc', InfraID: 'demo-x7k2p' };
export const STATE = '.openshift_install_state.json';
export const CONFIG = {
  apiVersion: 'v1',
  baseDomain: 'example.com',
  metadata: { name: 'demo' },
  platform: { azure: { region: 'centralus', baseDomainResourceGroupName: 'dns-rg' } },
  pullSecret: PULL_SECRET,
};

export let azure: Azure;
beforeAll(async () => {
  azure = await startAzure();
  azure.addVnet('network-rg', 'shared-vnet', {
    subnets: { 'cp-subnet': '10.0.0.0/24', 'app-subnet': '10.0.1.0/24' },
  });
});
afterAll(() => azure.stop());

/** A folder with an install-config, and the installer of a release to run in it. */
export function workspace(
  installConfig: string | object,
  version = REAL_INSTALLER?.version ?? '4.18.1',
) {
  const dir = scratchFolder({ 'install-config.yaml': installConfig });
  const credentials = join(scratchFolder({ 'sp.json': JSON.stringify(ACCOUNT) }), 'sp.json');
  const env = { ...azure.env, AZURE_AUTH_LOCATION: credentials };
  const binary = azure.installer.binary(version);
  const read = (path: string) => readFileSync(join(dir, path), 'utf8');
  return {
    dir,
    read,
    credentials,
    run: (command: string) =>
      new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) =>
        execFile(binary, [...command.split(' '), '--dir', dir], { env }, (error, stdout, stderr) =>
          resolve({ code: error?.code ?? 0, stdout, stderr }),
        ),
      ),
    pin: () =>
      writeFileSync(
        join(dir, STATE),
        JSON.stringify({ ...JSON.parse(read(STATE)), '*installconfig.ClusterID': PINNED }),
      ),
    files: () =>
      (readdirSync(dir, { recursive: true }) as string[])
        .filter((path) => statSync(join(dir, path)).isFile())
        .sort(),
  };
}
