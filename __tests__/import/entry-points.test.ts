import { ENTRY_POINTS } from '../../scripts/clouds/ibm/import/entry-points';
import { synthCluster } from '../support/synth';
import { imported, roks } from './importing';
import { adopting, cluster, COS, resource, statePool } from './states';

const kms_config = { instance_id: 'service', crk_id: 'key' };
const fscloud = { ...roks, existing_cos_id: COS, kms_config };

const KEY_SERVICE = 'crn:v1:bluemix:public:kms:eu-de:a/account:service::';
const keyCrn = (id: string, account = 'account') =>
  `crn:v1:bluemix:public:kms:eu-de:a/${account}:service:key:${id}`;
const solution = {
  prefix: 'dev',
  cluster_name: 'shop',
  openshift_version: '4.19',
  existing_vpc_crn: 'crn:v1:bluemix:public:is:eu-de:a/account::vpc:vpc',
  existing_subnet_ids: ['subnet-1', 'subnet-2'],
  existing_cos_instance_crn: COS,
  allow_public_access_to_cluster_management: false,
  allow_outbound_traffic: false,
};

const fieldsOf = ({ problems }: { problems: readonly { field: string }[] }) =>
  problems.map(({ field }) => field);
const withZones = (text: string) =>
  text.replace(/"<fill in: its zone[^>]*subnet-(\d)>"/g, 'eu-de-$1');
const clusterIn = (text: string) => synthCluster(text).resource.ibm_container_vpc_cluster!.cluster;

describe('telling the entry point', () => {
  test.each([
    [roks, 'the root module'],
    [{ ...roks, kms_config, prefix: 'a', size: 'b' }, 'the root module'],
    [{ ...fscloud, use_existing_cos: true }, 'the root module'],
    [{ ...fscloud, disable_public_endpoint: null }, 'the root module'],
    [fscloud, 'modules/fscloud'],
    [{ ...fscloud, prefix: 'a' }, 'modules/fscloud'],
    [solution, 'solutions/fully-configurable'],
    [{ cluster_name: 'a', openshift_version: '4.19', prefix: 'b' }, 'solutions/quickstart'],
    [{ size: 'small' }, 'solutions/quickstart'],
  ])('inputs %# are recognised', async (inputs, title) => {
    const { file, notes } = await imported(inputs);
    expect([file.kind, notes[0]]).toEqual(['ibm-roks', expect.stringContaining(title)]);
  });

  test.each([
    { ...roks, kms_config, enable_registry_storage: false },
    { ...roks, vpc_id: undefined },
    { ...fscloud, cos_name: 'registry' },
    { prefix: 'a', region: 'eu-de', hpcs_key_crn: 'b' },
    { cluster_name: 'a', openshift_version: '4.19' },
  ])('inputs %# could be public or private, and need --from', async (inputs) => {
    await expect(imported(inputs)).rejects.toThrow(/Cannot tell[^]*--from.*fscloud/);
    const isPublic = async (from: string) => (await imported(inputs, { from })).file.publicEndpoint;
    expect([await isPublic('fscloud'), await isPublic('base-ocp-vpc')]).toEqual([false, undefined]);
  });

  test('a slip in --from gets a suggestion', async () => {
    await expect(imported(roks, { from: 'fs-cloud' })).rejects.toThrow('Did you mean "fscloud"?');
  });
});

describe('modules/fscloud', () => {
  test('stays private, and keeps its COS instance and its own defaults', async () => {
    const { file, text, problems } = await imported(fscloud);
    expect(problems).toEqual([]);
    expect(file).toMatchObject({
      endpointType: 'private',
      console: true,
      kms: { instanceId: kms_config.instance_id, keyId: kms_config.crk_id },
    });
    expect(clusterIn(text)).toMatchObject({
      disable_public_service_endpoint: true,
      cos_instance_crn: COS,
    });
  });

  test('a key that the caller computed must be filled in; a null is passed on', async () => {
    const computed = await imported({ ...fscloud, kms_config: undefined });
    expect(fieldsOf(computed)).toEqual(['kms.instanceId', 'kms.keyId']);
    expect(() => synthCluster(computed.text)).toThrow('kms.keyId');
    const { file, problems } = await imported({
      ...fscloud,
      kms_config: null,
      enable_ocp_console: null,
    });
    expect([file.kms, file.console, problems]).toEqual([undefined, undefined, []]);
  });

  test('with a state, its address tells it from the root module', async () => {
    const at = (module: string) => cluster({ disable_public_service_endpoint: true }, module);
    const { file, said, problems } = await adopting(roks, at('module.bank.module.fscloud'));
    expect(problems).toEqual([]);
    expect(file).toMatchObject({ publicEndpoint: false, endpointType: 'private' });
    expect(said).not.toContain('the variables ask for');
    expect((await adopting(fscloud, at('module.bank'))).file.endpointType).toBeUndefined();
  });
});

describe('solutions/fully-configurable', () => {
  test('gives the cluster that the solution would, once the zones are filled in', async () => {
    const result = await imported({
      ...solution,
      existing_resource_group_name: 'apps',
      kms_encryption_enabled_cluster: true,
      existing_cluster_kms_key_crn: keyCrn('secrets'),
      kms_encryption_enabled_boot_volume: true,
      existing_boot_volume_kms_key_crn: keyCrn('boot', 'other'),
      enable_autoscaling_for_default_pool: true,
      addons: { 'openshift-data-foundation': { version: null } },
      additional_worker_pools: [
        {
          pool_name: 'more',
          machine_type: 'bx2.8x32',
          workers_per_zone: 2,
          operating_system: 'RHEL_9_64',
          vpc_subnets: [],
        },
      ],
    });
    expect(result.problems).toMatchObject(
      [0, 1].map((n) => ({
        field: `subnets.default[${n}].zone`,
        remedy: `Fill in its zone; see: ibmcloud is subnet subnet-${n + 1}.`,
      })),
    );
    expect(() => synthCluster(result.text)).toThrow('is not a zone');
    const bootVolumeKms = { instanceId: 'service', keyId: 'boot', accountId: 'other' };
    expect(result.file).toMatchObject({
      resourceGroup: 'apps',
      addons: [{ name: 'openshift-data-foundation', version: '4.19.0' }],
      workerPools: [
        { flavor: 'bx2.4x16', workersPerZone: 1, autoscaling: { min: 1, max: 3 }, bootVolumeKms },
        { name: 'more', subnets: 'default', operatingSystem: 'RHEL_9_64', bootVolumeKms },
      ],
    });
    expect(result.file.kms).toEqual({ instanceId: 'service', keyId: 'secrets' });
    expect(clusterIn(withZones(result.text))).toMatchObject({
      name: 'dev-shop',
      vpc_id: 'vpc',
      cos_instance_crn: COS,
      force_delete_storage: true,
      disable_public_service_endpoint: true,
      disable_outbound_traffic_protection: false,
    });
    expect(result.said).toContain('enable_kube_audit, which is on by default');
  });

  test('what it looked up or made, or what depends on its release, must be filled in', async () => {
    const { existing_vpc_crn, existing_cos_instance_crn } = solution;
    const result = await imported({
      existing_vpc_crn,
      existing_cos_instance_crn,
      kms_encryption_enabled_cluster: true,
      existing_kms_instance_crn: KEY_SERVICE,
    });
    const refused = [
      'subnets.default[0].id',
      'publicEndpoint',
      'outboundTrafficProtection',
      'kms.keyId',
    ];
    expect(fieldsOf(result).sort()).toEqual([...refused, 'subnets.default[0].zone'].sort());
    for (const field of refused) expect(() => synthCluster(result.text)).toThrow(`${field}: `);
  });

  test.each([{ disable_public_endpoint: true }, { allow_public_access_to_cluster: false }])(
    "an earlier release's %j keeps the cluster private",
    async (older) => {
      const inputs = {
        ...solution,
        allow_public_access_to_cluster_management: undefined,
        ...older,
      };
      expect((await imported(inputs)).file.publicEndpoint).toBe(false);
    },
  );

  test('an ID in place of a CRN is refused', async () => {
    await expect(imported({ ...solution, existing_vpc_crn: 'r006-1' })).rejects.toThrow(
      /existing_vpc_crn: [^]*whole CRN/,
    );
  });

  const running = [
    cluster(
      {
        name: 'dev-shop',
        disable_public_service_endpoint: true,
        force_delete_storage: true,
        kms_config: [{ instance_id: 'service', crk_id: 'made', private_endpoint: true }],
      },
      'module.ocp_base',
    ),
    statePool('default', {}, 'module.ocp_base.module.worker_pools'),
    resource('ibm_kms_key.root_key', { id: keyCrn('made'), key_id: 'made' }, 'module.kms[0]'),
    { ...resource('ibm_is_subnets.vpc_subnets', { id: 'vpc' }, ''), mode: 'data' },
  ];

  test('the state fills every blank, and the key that stays in it is named', async () => {
    const keys = { kms_encryption_enabled_cluster: true, existing_kms_instance_crn: KEY_SERVICE };
    const other = cluster({ id: 'c2', name: 'other' });
    const { file, said, problems } = await adopting({ ...solution, ...keys }, ...running, other);
    expect(problems).toEqual([]);
    expect(file).toMatchObject({
      name: 'dev-shop',
      publicEndpoint: false,
      kms: { keyId: 'made' },
      subnets: { default: [{ zone: 'eu-de-1' }, { zone: 'eu-de-2' }] },
      workerPools: [{ workersPerZone: 2, subnets: 'default' }],
      adopt: { clusterId: 'c1', workerPools: { default: 'c1-default' } },
    });
    expect(said).toContain('does not take over: module.kms[0].ibm_kms_key.root_key. Never destroy');
    expect(said).not.toMatch(/the variables ask for|fill in/);
  });

  test('its state alone is enough', async () => {
    const { said, problems } = await adopting({}, ...running);
    expect([said, problems]).toEqual([expect.stringContaining('solutions/fully-configurable'), []]);
    expect(said).not.toContain('the variables ask for');
  });
});

describe('solutions/quickstart', () => {
  test.each([
    [undefined, 'bx2.4x16', 1, 2],
    ['small', 'bx2.8x32', 1, 3],
    ['medium', 'bx2.8x32', 2, 3],
    ['large', 'bx2.16x64', 3, 3],
  ])('the size %s is %s, %d in each of %d zones', async (size, flavor, workersPerZone, zones) => {
    const { file, problems } = await imported({ prefix: 'try', size });
    expect(problems).toEqual([]);
    expect(file).toEqual({
      kind: 'ibm-roks',
      name: 'try-cluster',
      region: 'us-south',
      createVpc: true,
      vpcName: 'try-vpc',
      subnets: {
        default: [
          { zone: 'us-south-1', cidr: '10.10.10.0/24' },
          { zone: 'us-south-2', cidr: '10.20.10.0/24' },
          { zone: 'us-south-3', cidr: '10.30.10.0/24' },
        ].slice(0, zones),
      },
      outboundTrafficProtection: false,
      workerPools: [{ name: 'default', flavor, workersPerZone, subnets: 'default' }],
    });
  });

  test('a running cluster keeps its VPC, which stays in the old state', async () => {
    const { file, said, problems } = await adopting(
      { prefix: 'try', size: 'small' },
      cluster({ name: 'try-openshift-qs' }, 'module.ocp_base'),
      resource(
        'ibm_resource_instance.cos_instance',
        { id: COS, name: 'c' },
        'module.ocp_base.module.cos_instance[0]',
      ),
      resource('ibm_is_vpc.vpc', { id: 'vpc' }, 'module.vpc'),
    );
    expect([file.createVpc, problems]).toEqual([undefined, []]);
    expect(file).toMatchObject({
      name: 'try-openshift-qs',
      vpcId: 'vpc',
      adopt: { cosInstanceCrn: COS },
    });
    expect(said).toContain('does not take over: module.vpc.ibm_is_vpc.vpc. Never destroy');
    expect(said).toMatch(/flavor: the variables ask for "bx2.8x32"/);
  });
});

/** For each input, a value that is not its default. */
const UNUSUAL: [RegExp, unknown][] = [
  [/^(verify_|attach_|enable_kube_audit$|allow_public_access)/, false],
  [/^(enable_|allow_default|disable_public|kms_encr|ignore_|manage_|skip_|use_|image_)/, true],
  [/_key_crn$/, keyCrn('key')],
  [/kms_instance_crn$/, KEY_SERVICE],
  [/^existing_vpc_crn$/, solution.existing_vpc_crn],
  [/^additional_vpe/, { api: ['group'] }],
  [/(_ids|_tags)$/, ['a:b']],
  [/(_labels|_config)$/, { a: 'b' }],
  [/^addons$/, { 'debug-tool': {} }],
  [/_taints$/, { all: [{ key: 'a', effect: 'NoSchedule' }] }],
  [/^cbr_rules$/, [{ enforcement_mode: 'report' }]],
  [/^additional_worker_pools$/, [{ pool_name: 'more' }]],
  [/number_of|per_zone/, 7],
  [/^kms_endpoint_type$/, 'public'],
  [/^size$/, 'large'],
  [/^address_prefix$/, '10.1.0.0/20'],
  [/outbound/, false],
];

test.each(['fully-configurable', 'quickstart'])(
  'each input of %s changes the file or is named in a note, and no secret shows',
  async (from) => {
    const { text } = await imported({}, { from });
    const silent: string[] = [];
    for (const name of ENTRY_POINTS.find((entry) => entry.name === from)!.inputs) {
      const [, value = 'unusual'] = UNUSUAL.find(([pattern]) => pattern.test(name)) ?? [];
      const changed = (await imported({ [name]: value }, { from })).text;
      if (changed === text) silent.push(name);
      if (name.endsWith('api_key')) expect(changed).not.toContain('unusual');
    }
    expect(silent).toEqual([]);
  },
);
