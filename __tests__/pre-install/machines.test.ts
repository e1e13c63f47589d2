import fc from 'fast-check';
import { parse } from 'yaml';
import { manifestFiles } from '../../config/pre-install/manifests';
import { problemsOf, synthCluster } from '../support/synth';
import { configOf, fileOn } from './fixtures';

const KEY = 'crn:v1:bluemix:public:kms:eu-gb:a/0:1:key:2';
const zones = (...numbers: number[]) => numbers.map((number) => `eu-gb-${number}`);
const pool = (ibmcloud: object, more = {}) => ({ name: 'worker', platform: { ibmcloud }, ...more });
const withWorkers = (block: object, platform = {}) =>
  fileOn('ibmcloud', platform, { compute: [pool(block)] });

function manifestsOf(file: object) {
  const all = Object.values(manifestFiles(configOf(file))).map((text) => parse(text));
  const sets = all.filter(({ kind }) => kind === 'MachineSet');
  return {
    sets,
    masters: all.filter(({ kind }) => kind === 'Machine').map((m) => m.spec.providerSpec.value),
    workers: sets.map((set) => set.spec.template.spec.providerSpec.value),
  };
}

const inVpc = (controlPlaneSubnets: string[], subnetZones: object) =>
  fileOn(
    'ibmcloud',
    { vpcName: 'vpc', networkResourceGroupName: 'net', controlPlaneSubnets, computeSubnets: ['a'] },
    { compute: [pool({ zones: zones(1) })] },
    { subnetZones: { a: 'eu-gb-1', b: 'eu-gb-2', ...subnetZones } },
  );

describe('IBM Cloud machines', () => {
  it("spreads pools without zones over the region's", () => {
    const { masters, workers } = manifestsOf(fileOn('ibmcloud'));
    expect(masters.map(({ zone }) => zone)).toEqual(zones(1, 2, 3));
    expect(workers.map(({ zone }) => zone)).toEqual(zones(1, 2, 3));
  });

  it('shares any number of workers evenly, earlier zones first', () => {
    const someZones = fc.shuffledSubarray(zones(1, 2, 3), { minLength: 1 });
    const property = fc.property(fc.nat(100), someZones, (replicas, chosen) => {
      const compute = [pool({ zones: chosen }, { replicas })];
      const { sets, workers } = manifestsOf(fileOn('ibmcloud', {}, { compute }));
      const counts = sets.map(({ spec }) => spec.replicas);
      expect(workers.map(({ zone }) => zone)).toEqual(chosen);
      expect(counts.reduce((sum, count) => sum + count)).toBe(replicas);
      expect(counts).toEqual(counts.toSorted((a, b) => b - a));
      expect(counts[0] - counts.at(-1)).toBeLessThanOrEqual(1);
    });
    fc.assert(property, { seed: 1, numRuns: 25 });
  });

  it('inherits the default platform, the boot volume field by field', () => {
    const defaultMachinePlatform = {
      type: 'cx2-8x16',
      zones: zones(2),
      dedicatedHosts: [{ name: 'host' }],
      bootVolume: { encryptionKey: KEY, profile: 'sdp' },
    };
    const block = { type: '', zones: [], bootVolume: { encryptionKey: '', sizeGiB: 500 } };
    const { masters, workers } = manifestsOf(withWorkers(block, { defaultMachinePlatform }));
    const inherited = { profile: 'cx2-8x16', zone: 'eu-gb-2', dedicatedHost: 'host' };
    expect([...masters, ...workers]).toMatchObject(Array(4).fill(inherited));
    expect(masters[0].bootVolume).toEqual({ encryptionKey: KEY, profile: 'sdp' });
    expect(workers[0].bootVolume).toEqual({ encryptionKey: KEY, profile: 'sdp', sizeGiB: 500 });
  });

  it('finds an existing subnet however many the account has', () => {
    const others = Array.from({ length: 300 }, (_, index) => [`other-${index}`, 'eu-gb-3']);
    const file = inVpc(['last', 'b', 'a'], { ...Object.fromEntries(others), last: 'eu-gb-3' });
    const subnets = manifestsOf(file).masters.map((spec) => spec.primaryNetworkInterface.subnet);
    expect(subnets).toEqual(['a', 'b', 'last']);
  });

  it('numbers files with as many digits as their count has', () => {
    const file = fileOn('ibmcloud', {}, { controlPlane: { replicas: 10 } });
    expect(Object.keys(manifestFiles(configOf(file))).slice(8, 11)).toEqual([
      'openshift/99_openshift-cluster-api_master-machines-08.yaml',
      'openshift/99_openshift-cluster-api_master-machines-09.yaml',
      'openshift/99_openshift-cluster-api_worker-machineset-0.yaml',
    ]);
  });

  it.each(['on', '0X1F', '0o14'])('keeps the name %s as text', (resourceGroupName) => {
    const [text] = Object.values(
      manifestFiles(configOf(fileOn('ibmcloud', { resourceGroupName }))),
    );
    expect(text).toContain(` resourceGroup: "${resourceGroupName}"\n`);
  });

  it('gives the manifests as an output, with no provider', () => {
    const stack = synthCluster(fileOn('ibmcloud'));
    expect(stack.output!.manifests!.value).toEqual(manifestFiles(configOf(fileOn('ibmcloud'))));
    expect(stack.provider).toBeUndefined();
  });

  const hosts = { type: 'bx2-4x16', zones: zones(1), dedicatedHosts: [{ profile: 'bx2-host-1' }] };
  const inheriting = (block: object) => withWorkers(block, { defaultMachinePlatform: hosts });
  it.each<[string, object, RegExp]>([
    ['a default zone without a subnet', inVpc(['a', 'b'], {}), /No subnet lies in eu-gb-3/],
    [
      'two subnets in one zone',
      inVpc(['a', 'b', 'c', 'd'], { c: 'eu-gb-3', d: 'eu-gb-3' }),
      /c and d lie in the same zone/,
    ],
    ['a subnet of unknown zone', inVpc(['constructor'], {}), /subnet constructor is not known/],
    ['a subnet in another region', inVpc(['c'], { c: 'us-south-1' }), /subnetZones.c .*eu-gb/],
    ['a zone of another region', withWorkers({ zones: ['eu-de-1'] }), /zones\[0\] .*not a zone/],
    ['a repeated zone', withWorkers({ zones: zones(1, 1) }), /two MachineSets one name/],
    ['hosts without zones', withWorkers({ ...hosts, zones: [] }), /does not match/],
    ['hosts without a type', withWorkers({ ...hosts, type: '' }), /type Missing/],
    ['an empty host', withWorkers({ ...hosts, dedicatedHosts: [{}] }), /host is empty/],
    ['hosts of another family', withWorkers({ ...hosts, type: 'mx2-4x32' }), /cannot run mx2/],
    ['inherited hosts for fewer zones', inheriting({ zones: zones(1, 2) }), /for other zones/],
    ['inherited hosts for another zone', inheriting({ zones: zones(2) }), /for other zones/],
    ['inherited hosts of another family', inheriting({ type: 'mx2-4x32' }), /cannot run mx2/],
    ['a key that is no CRN', withWorkers({ bootVolume: { encryptionKey: 'k' } }), /encryptionKey/],
    ['IOPS on a tiered volume', withWorkers({ bootVolume: { iops: 100 } }), /iops .*not allow/],
    ['an oversized volume', withWorkers({ bootVolume: { sizeGiB: 251 } }), /sizeGiB .*not allow/],
    [
      'no control plane',
      fileOn('ibmcloud', {}, { controlPlane: { replicas: 0 } }),
      /no control plane/,
    ],
    [
      'a second compute pool',
      fileOn('ibmcloud', {}, { compute: [pool({}), pool({})] }),
      /compute\[1\].name .*one compute pool/,
    ],
    [
      "another cloud's pool",
      fileOn('ibmcloud', {}, { controlPlane: { platform: { aws: {} } } }),
      /platform.aws .*platform is ibmcloud/,
    ],
  ])('refuses %s', (_name, file, cause) => {
    const problems = problemsOf(file).map(({ field, message }) => `${field} ${message}`);
    expect(problems).toEqual([expect.stringMatching(cause)]);
  });

  it('names each missing part of an existing VPC', () => {
    const fields = problemsOf(fileOn('ibmcloud', { vpcName: 'vpc' })).map(({ field }) => field);
    expect(fields.map((field) => field.split('.').at(-1))).toEqual([
      'networkResourceGroupName',
      'controlPlaneSubnets',
      'computeSubnets',
    ]);
  });
});
