import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { manifestFiles } from '../../config/pre-install/manifests';
import { metadataJson } from '../../config/pre-install/metadata';
import { scratchFolder } from '../support/scratch';
import { problemsOf, readStack, synthFolder } from '../support/synth';
import { describeWithShared, hasShared, SHARED } from '../support/tools';
import { CLUSTER_ID, configOf, INFRA_ID, taggedIn } from './fixtures';

const cases = (...path: string[]) => join(SHARED, 'cases', ...path);
const namesIn = (folder: string) => (hasShared ? readdirSync(cases(folder)) : ['none']);

function recorded(folder: string, name: string) {
  const json = (file: string) => JSON.parse(readFileSync(cases(folder, name, file), 'utf8'));
  const { controlPlaneSubnets, computeSubnets, ...ids } = json('params.json');
  const subnets = [controlPlaneSubnets, computeSubnets].flatMap((byZone) =>
    Object.entries(byZone ?? {}).map(([zone, subnet]) => [subnet, zone]),
  );
  const file = {
    kind: 'pre-install',
    ...ids,
    subnetZones: subnets.length > 0 ? Object.fromEntries(subnets) : undefined,
    installConfig: cases(folder, name, 'install-config.yaml'),
  };
  return { file, expected: json('expected.json') };
}

describeWithShared("the real installer's output", () => {
  const machineCases = namesIn('ibm-machines');
  it.each(machineCases.filter((name) => !name.startsWith('error-')))('Machines: %s', (name) => {
    const { file, expected } = recorded('ibm-machines', name);
    const manifests = Object.values(manifestFiles(configOf(file))).map((text) => parse(text));
    expect(manifests).toStrictEqual([...expected.machines, ...expected.machineSets]);
  });

  const CAUSES: Record<string, RegExp> = {
    'error-dedicated-host-count': /controlPlane.platform.ibmcloud.dedicatedHosts .*does not match/,
    'error-zone-without-subnet': /computeSubnets No subnet lies in eu-gb-2/,
  };
  it.each(machineCases.filter((name) => name.startsWith('error-')))('refuses %s', (name) => {
    const problems = problemsOf(recorded('ibm-machines', name).file);
    expect(problems.map(({ field, message }) => `${field} ${message}`)).toEqual([
      expect.stringMatching(CAUSES[name]!),
    ]);
  });

  it.each(namesIn('metadata'))('metadata.json: %s', (name) => {
    const { file, expected } = recorded('metadata', name);
    const config = configOf(file);
    expect(metadataJson(config)).toBe(
      JSON.stringify({
        clusterName: 'demo',
        clusterID: file.clusterID,
        infraID: file.infraID,
        [config.platform]: expected,
        featureSet: '',
        customFeatureSet: null,
      }),
    );
  });
});

describeWithShared('install-configs as people wrote them', () => {
  const fileFor = (name: string, more = {}) => ({
    kind: 'pre-install',
    infraID: INFRA_ID,
    clusterID: CLUSTER_ID,
    installConfig: cases('install-configs', `${name}.yaml`),
    ...more,
  });
  const SECRET = /ZHVtbXk6ZHVtbXk|auths|pullSecret|ssh-ed25519/;

  const TARGET_COUNTS = {
    'aws-byo-subnets-one-zone': 2,
    'aws-edge-pool-subnets': 5,
    'aws-nothing-shared': 0,
    'aws-private-service-endpoints': 3,
    'aws-vpc-subnet-roles-hosted-zone': 7,
    'azure-byo-fragment-no-pools': 2,
    'ibmcloud-boot-volume-sdp': 0,
  };
  const MESSAGES = {
    'azure-stack-hub': /armEndpoint.*Give an https URL/,
    'ibmcloud-byo-vpc': /subnetZones.*eu-gb-example-network-1-cp-eu-gb-1: eu-gb-1/,
    'ibmcloud-restricted-endpoints': /controlPlane.platform.ibm-cloud.*Did you mean .."?ibmcloud/,
  };

  it('covers every file', () => {
    const covered = Object.keys({ ...TARGET_COUNTS, ...MESSAGES }).map((name) => `${name}.yaml`);
    expect(covered.sort()).toEqual(namesIn('install-configs').filter((n) => n.endsWith('.yaml')));
  });

  it.each(Object.entries(TARGET_COUNTS))('%s works, and leaks no secret', (name, count) => {
    const folder = scratchFolder({ 'clusters/test.yaml': fileFor(name) });
    synthFolder(folder);
    expect(taggedIn(readStack(folder, 'test'))).toHaveLength(count);
    const stack = join(folder, 'cdktf.out/stacks/test');
    for (const file of readdirSync(stack)) {
      expect(readFileSync(join(stack, file), 'utf8')).not.toMatch(SECRET);
    }
  });

  it.each(Object.entries(MESSAGES))('%s gets a message', (name, message) => {
    const problems = JSON.stringify(problemsOf(fileFor(name)));
    expect(problems).toMatch(message);
    expect(problems).not.toMatch(SECRET);
  });

  it('ibmcloud-byo-vpc works with the entries that its messages suggest', () => {
    const lines = problemsOf(fileFor('ibmcloud-byo-vpc')).map((p) => /"(.*)"/.exec(p.remedy)![1]);
    const config = configOf(fileFor('ibmcloud-byo-vpc', { subnetZones: parse(lines.join('\n')) }));
    expect(Object.keys(manifestFiles(config))).toHaveLength(6);
  });
});
