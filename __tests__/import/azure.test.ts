import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { azureVariables } from '../../scripts/clouds/azure/import/variables';
import { synthCluster } from '../support/synth';
import { describeWithShared, SHARED } from '../support/tools';
import { importFile, imported } from './importing';
import { sample } from './old-module';

const azure = {
  cluster_name: 'demo',
  base_domain: 'example.com',
  azure_region: 'eastus2',
  azure_base_domain_resource_group_name: 'dns-rg',
  openshift_version: '4.18.5',
};
const KEY = 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIA== someone';
const pem = (label: string, body: string) =>
  `-----BEGIN ${label}-----\n${body}\n-----END ${label}-----`;
const PRIVATE = pem('PRIVATE KEY', 'hushhush');

test("the module's sizes and zones are written out", async () => {
  const { file, said, problems } = await imported({ ...azure, infra_count: 3 });
  expect([said, problems]).toEqual([expect.stringContaining('cannot use Dsv3'), []]);
  expect(file).toEqual({
    kind: 'azure-upi',
    openshiftVersion: '4.18.5',
    installConfig: {
      baseDomain: 'example.com',
      metadata: { name: 'demo' },
      platform: {
        azure: {
          region: 'eastus2',
          baseDomainResourceGroupName: 'dns-rg',
          defaultMachinePlatform: { zones: ['1', '2', '3'] },
        },
      },
      controlPlane: {
        platform: { azure: { type: 'Standard_D8s_v3', osDisk: { diskSizeGB: 512 } } },
      },
      compute: [{ name: 'worker', platform: { azure: { type: 'Standard_D8s_v3' } } }],
    },
    infra: { type: 'Standard_D4s_v3' },
    bootstrap: { type: 'Standard_D4s_v3' },
  });
});

test('a private, disconnected cluster synthesizes, without a secret', async () => {
  const { text, notes } = await importFile(sample('azure.tfvars'));
  expect(text).not.toMatch(/not-a-real|ss\/word/);
  expect(notes.join()).toMatch(/ARM_CLIENT_SECRET.*OPENSHIFT_PULL_SECRET.*proxy_config.httpProxy/);
  expect(parse(text)).toMatchObject({
    tags: { owner: '${team}' },
    infra: { replicas: 2, diskSizeGB: 128 },
    installConfig: {
      publish: 'Internal',
      proxy: { httpProxy: 'http://proxy.example.com:3128' },
      imageDigestSources: [{ mirrors: ['mirror.example.com:5000/ocp4'] }, {}],
      platform: {
        azure: {
          cloudName: 'AzureUSGovernmentCloud',
          virtualNetwork: 'hub',
          outboundType: 'UserDefinedRouting',
          userProvisionedDNS: 'Enabled',
        },
      },
    },
  });
  const masters = Object.values(synthCluster(text).resource.azurerm_linux_virtual_machine!);
  expect(masters).toMatchObject(Array(3).fill({ size: 'Standard_D16s_v3', zone: '1' }));
});

test('only public keys and certificates are taken from the files that it names', async () => {
  const certificate = pem('CERTIFICATE', 'AAAA');
  const files = { 'id.pub': `${KEY}\n`, id: PRIVATE, 'ca.pem': `${PRIVATE}\n${certificate}\n` };
  const named = { openshift_ssh_key: 'id.pub', openshift_additional_trust_bundle: 'ca.pem' };
  expect((await imported({ ...azure, ...named }, { files })).file.installConfig).toMatchObject({
    sshKey: KEY,
    additionalTrustBundle: certificate,
  });
  const wrong = { openshift_ssh_key: 'id', openshift_additional_trust_bundle: 'absent.pem' };
  const { text, said } = await imported({ ...azure, ...wrong }, { files });
  expect(text).not.toContain('hushhush');
  expect(said).toMatch(/openshift_ssh_key is not carried[^]*trust_bundle is not carried/);
});

test('each variable changes the file or is named in a note', async () => {
  const candidates = [false, true, 7, 'other', ['2'], { enabled: false }, { key: 'value' }];
  const { text, said } = await imported(azure);
  const silent: string[] = [];
  for (const [name, schema] of Object.entries(azureVariables.shape)) {
    const values = candidates.filter((value) => schema.safeParse(value).success);
    const results = await Promise.all(values.map((value) => imported({ ...azure, [name]: value })));
    if (!said.includes(name) && results.every((result) => result.text === text)) silent.push(name);
  }
  expect(silent).toEqual([]);
});

test('a running Azure cluster is not adopted', async () => {
  await expect(imported(azure, { state: {} })).rejects.toThrow('cannot be adopted');
});

describeWithShared('published tfvars files', () => {
  test('need only a newer release, and then synthesize', async () => {
    const folder = join(SHARED, 'cases/tfvars');
    const names = readdirSync(folder).filter((name) => name.endsWith('.tfvars'));
    expect(names.length).toBeGreaterThan(0);
    for (const name of names) {
      const { text, problems } = await importFile(join(folder, name));
      expect(problems).toMatchObject([
        { field: 'openshiftVersion', remedy: expect.stringContaining('from 4.12') },
      ]);
      expect(synthCluster(text.replace('4.6.31', '4.20.2')).resource).toHaveProperty('azurerm_lb');
      const strangers = readFileSync(join(folder, name), 'utf8').match(/^azure_storage\w+/gm) ?? [];
      for (const variable of strangers) expect(text).toContain(variable);
    }
  });
});
