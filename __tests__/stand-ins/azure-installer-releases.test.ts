import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { ACCOUNT, filesIn, REAL_INSTALLER, unpacked } from '../support/azure';
import { minorOf } from '../support/azure/installer/release';
import { azure, CONFIG, STATE, workspace } from './azure-workspace';

const NETWORK = { virtualNetwork: 'shared-vnet', networkResourceGroupName: 'network-rg' };
const SET = { resourceGroup: 'keys-rg', name: 'openshift' };
const uefiSettings = { secureBoot: 'Enabled', virtualizedTrustedPlatformModule: 'Enabled' };

const onAzure = (settings: object) => ({
  platform: { azure: { ...CONFIG.platform.azure, ...settings } },
});
const everywhere = (defaultMachinePlatform: object) => onAzure({ defaultMachinePlatform });
const workers = (settings: object, replicas = 3) => ({
  compute: [{ name: 'worker', replicas, platform: { azure: settings } }],
});

// The imitation does not tell the releases before 4.18 apart.
const describeImitated = (REAL_INSTALLER?.minor ?? 18) < 18 ? describe.skip : describe;

// With TEST_INSTALLER the same expectations are put to the real program.
describeImitated.each(REAL_INSTALLER ? [REAL_INSTALLER.version] : ['4.18.1', '4.21.0', '4.22.0'])(
  'the installer of %s',
  (version) => {
    const minor = minorOf(version);

    async function manifestsFor(settings: object = {}) {
      const folder = workspace({ ...CONFIG, ...settings }, version);
      const machine = () =>
        parse(folder.read('openshift/99_openshift-cluster-api_worker-machineset-0.yaml')).spec
          .template.spec.providerSpec.value;
      return { ...folder, ...(await folder.run('create manifests')), machine };
    }

    test('starts from its state alone only before 4.21', async () => {
      const { dir, run } = workspace(CONFIG, version);
      await run('create install-config');
      rmSync(join(dir, 'install-config.yaml'));
      const { code, stderr } = await run('create manifests');
      expect([code, stderr.includes('machinepool is not populated')]).toEqual(
        minor < 21 ? [0, false] : [1, true],
      );
    });

    test('spells the infra ID in three ways, and leaves the client secret behind', async () => {
      const settings = { securityType: 'TrustedLaunch', trustedLaunch: { uefiSettings } };
      const { read, run, machine } = await manifestsFor(everywhere({ settings }));
      const id: string = JSON.parse(read(STATE))['*installconfig.ClusterID'].InfraID;
      expect(machine().image.resourceID).toBe(
        `/resourceGroups/${id}-rg/providers/Microsoft.Compute/galleries/gallery_${id.replace('-', '_')}/images/${id}-gen2${minor < 21 ? '/versions/latest' : ''}`,
      );
      expect(read('openshift/99_cloud-creds-secret.yaml')).toContain(btoa(id));
      expect(read(STATE)).not.toContain(btoa(id));
      expect(unpacked(read(STATE))).toContain(btoa(id));

      await run('create ignition-configs');
      expect(read('cluster-api/01_azure-client-secret.yaml')).toContain(ACCOUNT.clientSecret);
      const partitioned = [
        JSON.parse(read('master.ign')).storage?.disks[0].partitions[0].startMiB === 50_000,
        '/opt/openshift/openshift/99_openshift-installer-ignition_master.yaml' in
          filesIn(JSON.parse(read('bootstrap.ign'))),
      ];
      expect(partitioned).toEqual([minor >= 19, minor >= 19]);
    });

    test.each([
      ['Standard_D4as_v5', 'hyperVGen2', /-gen2\/versions\/latest$/],
      ['Standard_NP10s', 'hyperVGen1', /demo-\w{5}\/versions\/latest$/],
    ])('gives %s the image of its generation', async (type, generation, inGallery) => {
      const { run, machine } = await manifestsFor(workers({ type }));
      const { marketplace } = JSON.parse((await run('coreos print-stream-json')).stdout)
        .architectures.x86_64['rhel-coreos-extensions'];
      expect(machine().image).toMatchObject(
        minor < 21
          ? { resourceID: expect.stringMatching(inGallery) }
          : { ...marketplace.azure['no-purchase-plan'][generation], type: 'MarketplaceNoPlan' },
      );
    });

    test('fits the machines to their size and number', async () => {
      const { read, machine } = await manifestsFor(workers({ type: 'Standard_B8ms' }, 1));
      expect(machine()).not.toHaveProperty('acceleratedNetworking');
      expect(read('manifests/cluster-infrastructure-02-config.yml')).toContain(
        'infrastructureTopology: SingleReplica',
      );
    });

    test.each([
      ['identity', 19, everywhere({ identity: { type: 'None' } })],
      ['bootDiagnostics', 19, everywhere({ bootDiagnostics: { type: 'Managed' } })],
      ['ovnKubernetesConfig', 19, { networking: { ovnKubernetesConfig: {} } }],
      ['ipFamily', 22, onAzure({ ipFamily: 'IPv4' })],
    ])('only warns of %s before 4.%d', async (key, since, settings) => {
      const { code, stderr } = await manifestsFor(settings);
      const warning = `level=warning msg=failed to parse first occurrence of unknown field: failed to unmarshal install-config.yaml: error unmarshaling JSON: while decoding JSON: json: unknown field "${key}"`;
      expect([code, stderr.includes(warning)]).toEqual([0, minor < since]);
    });

    const subnets = [
      { name: 'cp-subnet', role: 'control-plane' },
      { name: 'app-subnet', role: 'node' },
    ];
    const elsewhere = {
      ...onAzure({ ...NETWORK, controlPlaneSubnet: 'cp-subnet', computeSubnet: 'app-subnet' }),
      networking: { machineNetwork: [{ cidr: '10.9.0.0/16' }] },
    };
    const capabilities = {
      baselineCapabilitySet: 'None',
      additionalEnabledCapabilities: ['MachineAPI'],
    };
    test.each([
      ['must provide a compute subnet', minor < 21, onAzure({ ...NETWORK, subnets })],
      ['outside of the specified machine networks', true, elsewhere],
      ['subscription ID is required', minor < 22, workers({ osDisk: { diskEncryptionSet: SET } })],
      [
        'Unsupported value: "Standard_LRS"',
        true,
        everywhere({ osDisk: { diskType: 'Standard_LRS' } }),
      ],
      [
        'Unsupported value: "Sometimes"',
        true,
        { controlPlane: { name: 'master', hyperthreading: 'Sometimes' } },
      ],
      ['PremiumIO not supported', true, workers({ type: 'Standard_D8_v3' })],
      ['disabling CloudCredential', true, { capabilities }],
      ['type must be specified', minor >= 19, everywhere({ identity: {} })],
      [
        'resourceGroup must be specified',
        minor >= 19,
        everywhere({ bootDiagnostics: { type: 'UserManaged' } }),
      ],
      [
        'Invalid value: "DualStack"',
        true,
        { networking: { serviceNetwork: ['172.30.0.0/16', 'fd02::/112'] } },
      ],
    ])('refuses with "%s": %s', async (message, isRefused, settings) => {
      expect(await manifestsFor(settings)).toMatchObject(
        isRefused ? { code: 3, stderr: expect.stringContaining(message) } : { code: 0 },
      );
    });

    (minor < 21 ? test.skip : test)(
      'gives machines their subnet, tags and diagnostics',
      async () => {
        const resourceGroup = `logs-${minor}-rg`;
        const bootDiagnostics = {
          type: 'UserManaged',
          resourceGroup,
          storageAccountName: `logs${minor}`,
        };
        const settings = {
          ...onAzure({ ...NETWORK, subnets, userTags: { team: 'platform' } }),
          ...workers({ bootDiagnostics }),
        };
        expect((await manifestsFor(settings)).stderr).toContain('404 Not Found');
        azure.put(
          `${azure.addGroup(resourceGroup)}/providers/Microsoft.Storage/storageAccounts/logs${minor}`,
          { location: 'centralus' },
        );
        const { machine } = await manifestsFor(settings);
        expect(machine()).toMatchObject({
          subnet: 'app-subnet',
          tags: { team: 'platform' },
          diagnostics: {
            boot: {
              customerManaged: { storageAccountURI: `https://logs${minor}.blob.core.windows.net` },
            },
          },
        });
      },
    );

    test('names a set under securityProfile with no subscription', async () => {
      const { machine } = await manifestsFor(
        workers({
          type: 'Standard_DC8as_v5',
          settings: { securityType: 'ConfidentialVM', confidentialVM: { uefiSettings } },
          osDisk: {
            securityProfile: {
              securityEncryptionType: 'DiskWithVMGuestState',
              diskEncryptionSet: SET,
            },
          },
        }),
      );
      expect(machine().osDisk.managedDisk.securityProfile.diskEncryptionSet.id).toContain(
        '/subscriptions//resourceGroups/keys-rg/',
      );
    });
  },
);
