import { CONFIG_MAP, SUBNETS, type Cloud } from '../support/ibm';
import { resizePool } from '../support/ibm/cloud/pools';
import { describeWithTools } from '../support/tools';
import {
  dropPool,
  KEY,
  pool,
  poolOf,
  smallest,
  STACK,
  startDeployment,
  type ClusterFile,
  type Deployment,
} from './deployment';

type Edit = (file: ClusterFile) => unknown;

interface Row {
  readonly edit: string;
  /** What happens in the cloud beforehand. */
  readonly given?: (cloud: Cloud) => unknown;
  readonly file: Edit;
  /** The plan fails with this. */
  readonly refused?: RegExp;
  /** Or the plan holds just these IBM resources, and the cloud sees just these calls. */
  readonly planned?: string[];
  readonly calls?: unknown[];
  readonly then?: (d: Deployment, result: Awaited<ReturnType<Deployment['deploy']>>) => unknown;
}

const set =
  (values: object): Edit =>
  (file) =>
    Object.assign(file, values);
const setPool =
  (name: string, values: object): Edit =>
  (file) =>
    Object.assign(poolOf(file, name), values);
const both =
  (...edits: Edit[]): Edit =>
  (file) =>
    edits.forEach((edit) => edit(file));

const PATCHED = expect.stringMatching(/^kube\.patch .*iks-ca-configmap/);
const CORDONED = expect.stringMatching('^kube.patch /api/v1/nodes/');
const replaced = (name: string, count: number) =>
  Array(count).fill(expect.stringMatching(`^worker.replace ${name} `));
const TAINT = { key: 'dedicated', value: 'web', effect: 'NoSchedule' };
const ODF = { name: 'openshift-data-foundation', version: '4.19.0', parameters: { numOfOsd: 2 } };
const COS = 'crn:v1:bluemix:public:cloud-object-storage:global:a/abc:1234::';

const autoscaling: Row[] = [
  {
    edit: 'autoscaling on, for the default pool and another',
    file: both(
      setPool('default', { autoscaling: { min: 1, max: 3 } }),
      setPool('web', { autoscaling: { min: 1, max: 4 } }),
    ),
    planned: ['create addons_other["cluster-autoscaler"]'],
    calls: ['addon.install cluster-autoscaler', PATCHED],
    then: ({ cloud }) =>
      expect(cloud.cluster().pools.map((p) => p.autoscaled)).toEqual([true, true]),
  },
  {
    edit: 'the starting size of an autoscaled pool',
    file: setPool('web', { workersPerZone: 2 }),
    refused: /workerPools\[web\].workersPerZone cannot change.*edit autoscaling.min and max/,
  },
  {
    edit: 'autoscaling off for one pool, which the autoscaler had grown',
    given: (cloud) => resizePool(cloud, cloud.cluster(), cloud.pool('web'), 3),
    file: setPool('web', { autoscaling: undefined, workersPerZone: 4 }),
    planned: [],
    calls: [PATCHED, 'pool.resize web 4'],
    then: async ({ ibm }) =>
      expect((await ibm.masters.get(CONFIG_MAP)).data['workerPoolsConfig.json']).not.toMatch('web'),
  },
  {
    edit: 'autoscaling off for the last pool',
    file: setPool('default', { autoscaling: undefined }),
    planned: ['delete addons_other["cluster-autoscaler"]'],
    calls: [PATCHED, 'addon.remove cluster-autoscaler'],
  },
];

const poolEdits: Row[] = [
  {
    edit: 'the size of the default pool (provider report 5555), and of another',
    file: both(setPool('default', { workersPerZone: 2 }), setPool('web', { workersPerZone: 1 })),
    planned: ['update pool_default'],
    then: (_, { calls, steps }) => {
      expect(calls.map((call) => call.replace(/ (\/api|kube-).*/, ''))).toEqual([
        'pool.resize default 2',
        ...Array(6).fill('kube.patch'),
        ...Array(6).fill('worker.remove web'),
        'pool.resize web 1',
      ]);
      expect(steps).toContain('pools_network_check');
    },
  },
  {
    edit: 'the zones, labels and taints of the default pool',
    file: setPool('default', {
      workersPerZone: 1,
      subnets: SUBNETS.slice(1),
      labels: { 'example.com/tier': 'base' },
      taints: [TAINT],
    }),
    planned: ['update pool_default'],
    then: ({ cloud }) => {
      expect(Object.keys(cloud.pool('default').zones)).toEqual(['us-south-2', 'us-south-3']);
      expect(cloud.pool('default')).toMatchObject({
        labels: { 'example.com/tier': 'base' },
        taints: { dedicated: 'web:NoSchedule' },
      });
    },
  },
  {
    edit: "emptying a label's value",
    file: setPool('web', { labels: { tier: '' } }),
    then: ({ cloud }) => expect(cloud.pool('web').labels.tier).toBe(''),
  },
  {
    edit: 'another label, after the empty one got a value by hand',
    given: (cloud) => (cloud.pool('web').labels.tier = 'hand'),
    file: setPool('web', { labels: { tier: '', team: 'a' } }),
    then: ({ cloud }) => expect(cloud.pool('web').labels).toMatchObject({ tier: '', team: 'a' }),
  },
  {
    edit: 'removing the last taint and the last label',
    file: both(...['default', 'web'].map((name) => setPool(name, { labels: {}, taints: [] }))),
    then: ({ cloud }) => {
      for (const { name, labels, taints } of cloud.cluster().pools) {
        expect({ labels, taints }).toEqual({
          labels: { 'openshift-cdktf/pool': name, 'openshift-cdktf/mark': expect.any(String) },
          taints: {},
        });
      }
    },
  },
  {
    edit: 'the same taint again, for all pools',
    file: set({ taints: [TAINT] }),
    then: ({ cloud }) =>
      expect(cloud.cluster().pools.map(({ taints }) => taints.dedicated)).toEqual([
        'web:NoSchedule',
        'web:NoSchedule',
      ]),
  },
  {
    edit: 'adding a pool in front',
    file: (file) => file.workerPools.unshift(pool('batch', { entitlement: 'cloud_pak' })),
    planned: ['create pool_batch'],
    calls: ['pool.create batch', 'pool.taints batch'],
    then: ({ cloud }, { steps }) => {
      expect(cloud.pool('batch').entitlement).toBe('cloud_pak');
      expect(steps).toContain('pools_network_check');
    },
  },
  {
    edit: 'reordering the pools',
    file: (file) => file.workerPools.reverse(),
    then: (_, { steps }) => expect(steps).toEqual([]),
  },
  {
    edit: 'removing a pool, beside one made by hand with copied labels',
    given: (cloud) =>
      cloud.cluster().pools.push({ ...cloud.pool('batch'), id: 'hand', name: 'hand', workers: [] }),
    file: (file) => dropPool(file, 'batch'),
    planned: ['delete pool_batch'],
    calls: [CORDONED, CORDONED, 'pool.delete batch'],
  },
];

const workerUpdates: Row[] = [
  {
    edit: "a pool's operating system, without a request to replace workers",
    file: setPool('web', { operatingSystem: 'RHEL_9_64' }),
    calls: ['pool.operatingSystem web'],
  },
  {
    edit: 'the request, together with another operating system',
    file: both(set({ updateWorkers: true }), setPool('default', { operatingSystem: 'RHEL_9_64' })),
    calls: ['pool.operatingSystem default', ...replaced('default', 2), ...replaced('web', 2)],
  },
  {
    edit: 'nothing, after IBM has published a patch and moved its default',
    given: (cloud) => {
      cloud.cluster().version = '4.19.21';
      cloud.defaultVersion = '4.21.3';
    },
    file: () => {},
    planned: [],
    calls: [],
  },
  {
    edit: 'a patch level',
    given: (cloud) => (cloud.pendingPolls = 1),
    file: set({ patchVersion: '4.19.21' }),
    calls: [...replaced('default', 2), ...replaced('web', 2)],
    then: (_, { events }) =>
      expect(events.map((event) => event.split(' ')[0]).filter((e) => !/wait/.test(e!))).toEqual(
        Array(4).fill(['worker.replace', 'pool.healthy']).flat(),
      ),
  },
];

const versions: Row[] = [
  {
    edit: 'a downgrade',
    file: set({ openshiftVersion: '4.18' }),
    refused: /openshiftVersion cannot change from 4.19.* to 4.18. A cluster cannot be downgraded/,
  },
  {
    edit: 'a skipped minor',
    file: set({ openshiftVersion: '4.21' }),
    refused: /openshiftVersion cannot change .* one minor version at a time/,
  },
  {
    edit: 'from default to latest',
    file: set({ openshiftVersion: 'latest' }),
    refused: /openshiftVersion cannot change .* by number/,
  },
  {
    edit: 'a higher version, with the workers',
    given: (cloud) => (cloud.pendingPolls = 0),
    file: set({ openshiftVersion: '4.20' }),
    planned: ['update cluster'],
    calls: [
      'cluster.upgrade demo 4.20_openshift',
      ...replaced('default', 2),
      ...replaced('web', 2),
    ],
  },
  {
    edit: 'a higher version, for the master alone',
    file: set({ openshiftVersion: '4.21', updateWorkers: false }),
    calls: ['cluster.upgrade demo 4.21_openshift'],
  },
];

const ignored: [string, Edit, RegExp][] = [
  [
    'the default flavor (provider report 1755)',
    setPool('default', { flavor: 'bx2.8x32' }),
    /workerPools\["default"\].flavor cannot change.*new name/,
  ],
  [
    'another flavor (provider report 2526)',
    setPool('web', { flavor: 'bx2.8x32' }),
    /workerPools\[web\].flavor cannot change.*new name/,
  ],
  [
    'a boot key',
    setPool('default', { bootVolumeKms: KEY }),
    /workerPools\["default"\].bootVolumeKms cannot change.*new name/,
  ],
  [
    'secondary storage',
    setPool('web', { secondaryStorage: '300gb.5iops-tier' }),
    /secondaryStorage cannot change.*new name/,
  ],
  [
    "a pool's security groups",
    setPool('web', { securityGroups: ['r006-1'] }),
    /\[web\].securityGroups cannot change/,
  ],
  [
    'the subnet within a zone',
    (file) => (file.subnets.main[0].id = '0717-other'),
    /\[web\].subnets\[us-south-1\] cannot change/,
  ],
  [
    'the COS instance',
    set({ registryStorage: { cos: 'existing', crn: COS }, deletionProtection: false }),
    /registryStorage.cos cannot change.*new cluster/,
  ],
  ['the entitlement', set({ entitlement: 'cloud_pak' }), /entitlement cannot change.*new pools/],
  [
    'the public endpoint (provider report 3556)',
    set({ publicEndpoint: false }),
    /publicEndpoint cannot change.*contextRestriction/,
  ],
  ['removing KMS', set({ kms: undefined }), /kms cannot change.*cannot be switched off/],
  [
    "the workers' security groups",
    set({ securityGroups: { workers: ['r006-1'] } }),
    /securityGroups.workers cannot change/,
  ],
  [
    "an add-on's parameters",
    (file) => (file.addons[0].parameters.numOfOsd = 3),
    /addons\[openshift-data-foundation\].parameters cannot change/,
  ],
  [
    'the name',
    set({ name: 'other', deletionProtection: false }),
    /name cannot change.*new cluster/,
  ],
];

const destructive: [string, Edit, RegExp][] = [
  ['the VPC', set({ vpcId: 'r006-other' }), /vpcId cannot change.*deletionProtection: false/],
  [
    'the resource group',
    set({ resourceGroupId: 'other' }),
    /resourceGroupId cannot change.*deletionProtection: false/,
  ],
  [
    'the pod range',
    set({ podSubnet: '172.22.0.0/18' }),
    /podSubnet cannot change.*deletionProtection: false/,
  ],
  [
    'the pod range without protection, since an add-on is installed',
    set({ podSubnet: '172.22.0.0/18', deletionProtection: false }),
    /podSubnet cannot change.*destroy it.*then deploy/,
  ],
  [
    'removing the COS instance',
    set({ registryStorage: { cos: 'none' } }),
    /registry_cos.*prevent_destroy/,
  ],
  ['removing a storage add-on', set({ addons: [] }), /openshift-data-foundation.*prevent_destroy/],
  [
    'unlisting a storage add-on',
    set({ addons: [], removeUnlistedAddons: true }),
    /prevent_destroy/,
  ],
];

const services: Row[] = [
  {
    edit: 'adding KMS, tags and an add-on with parameters (provider report 6290)',
    file: set({ kms: KEY, tags: ['a:b'], accessTags: ['env:prod'], addons: [ODF] }),
    then: ({ cloud }) => {
      const { kms, addons, crn, cosCrn } = cloud.cluster();
      expect(kms).toEqual({ ...KEY, privateEndpoint: true });
      expect(addons[ODF.name]).toMatchObject({ version: '4.19.0', options: { numOfOsd: '2' } });
      for (const tagged of [crn, cosCrn!]) {
        const mark = tagged === crn ? [] : [expect.stringMatching(/^openshift-cdktf:/)];
        expect(cloud.tagsOf(tagged)).toEqual({ user: [...mark, 'a:b'], access: ['env:prod'] });
      }
    },
  },
  ...[...ignored, ...destructive].map(([edit, file, refused]) => ({ edit, file, refused })),
  {
    edit: 'an add-on version that cannot be reached (provider report 3459)',
    file: (file) => file.addons.push({ name: 'vpc-block-csi-driver', version: '6.0' }),
    refused: /addons\[vpc-block-csi-driver\].version 6.0 cannot be reached. Give one of: 5.1, 5.2/,
  },
  {
    edit: 'upgrading one add-on, listing a preinstalled one and removing the last tags',
    file: set({
      addons: [{ ...ODF, version: '4.20.0' }, { name: 'vpc-block-csi-driver' }],
      tags: [],
      accessTags: [],
    }),
    then: ({ cloud }, { calls }) => {
      expect(calls.filter((call) => call.startsWith('addon.'))).toEqual([
        `addon.upgrade ${ODF.name} 4.20.0`,
      ]);
      expect(cloud.tagsOf(cloud.cluster().crn)).toEqual({ user: [], access: [] });
    },
  },
  {
    edit: 'removing unlisted add-ons, one of them for storage',
    given: (cloud) => {
      for (const [name, version] of [
        ['debug-tool', '2.0.0'],
        ['vpc-file-csi-driver', '2.0'],
      ]) {
        cloud.cluster().addons[name!] = { version: version!, health: 'normal', options: {} };
      }
    },
    file: set({ removeUnlistedAddons: true }),
    refused: /would uninstall vpc-file-csi-driver/,
  },
  {
    edit: 'the same without deletion protection',
    file: set({
      removeUnlistedAddons: true,
      deletionProtection: false,
      addons: [{ name: 'vpc-block-csi-driver' }],
    }),
    then: ({ cloud }) =>
      expect(Object.keys(cloud.cluster().addons).sort()).toEqual([
        'ibm-storage-operator',
        'vpc-block-csi-driver',
      ]),
  },
  {
    edit: "the block storage driver's version",
    file: set({ addons: [{ name: 'vpc-block-csi-driver', version: '5.2' }] }),
    calls: ['addon.upgrade vpc-block-csi-driver 5.2'],
  },
  { edit: 'unlisting the block storage driver', file: set({ addons: [] }), calls: [] },
];

const timeouts = (value?: string): Edit =>
  set({ timeouts: { workers: '40s', checks: '40s', delete: value } });
const storedTimeouts = ({ project }: Deployment) =>
  project.resources(STACK).find(({ name }) => name === 'cluster')!.values.timeouts;

const settings: Row[] = [
  {
    edit: 'the time for deleting',
    file: timeouts('5h'),
    calls: [],
    then: (d) => expect(storedTimeouts(d)).toMatchObject({ delete: '5h' }),
  },
  { edit: 'another such time', file: timeouts('6h'), refused: /timeouts.delete .* Remove it/ },
  {
    edit: 'the default time again',
    file: timeouts(),
    then: (d) => expect(storedTimeouts(d)).toMatchObject({ delete: '2h' }),
  },
];

const moves: Row[] = [
  {
    edit: 'moving to a new flavor and retiring the default pool (provider report 2526)',
    given: (cloud) => (cloud.pendingPolls = 3),
    file: set({ workerPools: [pool('large', { flavor: 'bx2.8x32' })], verifyNetwork: false }),
    planned: ['create pool_large', 'delete pool_default', 'delete pool_web'],
    then: ({ cloud }, { events }) => {
      expect(events.filter((event) => /^pool\.(create|healthy|delete)/.test(event))).toEqual([
        'pool.create large',
        'pool.healthy large',
        'pool.delete default',
        'pool.delete web',
      ]);
      expect(cloud.cluster().pools.map(({ name }) => name)).toEqual(['hand', 'large']);
    },
  },
  {
    edit: 'bringing the default pool back',
    file: (file) => file.workerPools.push(pool('default')),
    refused: /workerPools\["default"\] was retired.*another name/,
  },
];

describeWithTools('changing a live cluster', () => {
  let d: Deployment;
  let clusterId: string;

  beforeAll(async () => {
    const web = pool('web', { labels: { tier: 'web' }, taints: [TAINT] });
    d = await startDeployment(
      smallest({ openshiftVersion: 'default', workerPools: [pool('default'), web] }),
    );
    await d.deploy();
    clusterId = d.cloud.cluster().id;
  });
  afterAll(() => d.ibm.stop());

  // Each row starts from the cluster that the rows above it left.
  const rows = [autoscaling, poolEdits, workerUpdates, versions, services, settings, moves].flat();
  it.each(rows.map((row) => [row.edit, row] as const))('%s', async (_, row) => {
    await row.given?.(d.cloud);
    if (row.refused) {
      expect(await d.refusal(row.file)).toMatch(row.refused);
      return;
    }
    const result = await d.deploy(row.file);
    if (row.planned) expect(result.planned).toEqual(row.planned);
    if (row.calls) expect(result.calls).toEqual(row.calls);
    await row.then?.(d, result);
    expect(d.cloud.clusters.map(({ id }) => id)).toEqual([clusterId]);
  });

  it('fails when IBM Cloud refuses image security, and sends it again', async () => {
    d.cloud.fail('cluster.imageSecurity', { status: 400 });
    d.edit(set({ imageSecurityEnforcement: true }));
    const { code, output } = await d.apply();
    expect([code, output]).toEqual([1, expect.stringContaining('did not set imageSecurity')]);
    await d.deploy();
    expect(d.cloud.cluster().imageSecurity).toBe(true);
  });

  it('destroys a cluster whose only workers are in an added pool (provider report 6352)', async () => {
    await d.destroy();
    expect(d.cloud.events).not.toContain('pool.delete large');
  });
});
