import { App, Testing } from 'cdktf';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { loadClusterFile } from '../../config/cluster-file';
import { loadClusters } from '../../config/cluster-folder';
import { defineCluster } from '../../config/define-cluster';
import { InputError } from '../../config/problems';
import { RoksCluster } from '../../constructs/ibm';
import { ClusterStack } from '../../stacks/cluster-stack';
import { addCluster } from '../../stacks/kinds';
import { scratchFolder, type Files } from '../support/scratch';
import { clusterFile } from '../support/synth';

const BASE = `kind: ibm-roks
region: us-south
createVpc: true
publicEndpoint: true
subnets:
  main: [{ zone: us-south-1, cidr: 10.10.1.0/24 }]
workerPools:
  - { name: default, flavor: bx2.4x16, workersPerZone: 2, subnets: main }
  - { name: batch, flavor: bx2.4x16, workersPerZone: 1, subnets: main }
`;
const FLEET = {
  '_base.yaml': BASE,
  'prod/a.yaml': 'extends: ../_base.yaml\nname: a',
  'prod/b.yaml': 'extends: ../_base.yaml\nname: b',
  'c.yaml': clusterFile('clusters/azure-upi.yaml'),
};
const IBM = 'kind == "ibm-roks"';
const rule = (require: string, more = {}) => ({
  rules: [{ name: 'r', match: IBM, require, message: 'No.', ...more }],
});

/** What loading the fleet throws and prints. */
function outcome(policy: Files[string], more: Files = {}, stacks?: string[], below = '') {
  const projectDir = scratchFolder({ ...FLEET, '_policy.yaml': policy, ...more });
  const said: string[] = [];
  const warn = jest.spyOn(console, 'warn').mockImplementation((text) => said.push(text));
  try {
    loadClusters({ folder: join(projectDir, below), projectDir, stacks });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    said.push(error.message);
  } finally {
    warn.mockRestore();
  }
  return said.join('\n').replaceAll(`${projectDir}/`, '');
}

describe('a broken rule', () => {
  test('is said once, with its message, the line that set the value, and the stacks', () => {
    expect(outcome(rule('!config.publicEndpoint'))).toBe(
      `_base.yaml:4: publicEndpoint: Breaks the rule r: No.
    Change it, or exempt the stack in the rule at _policy.yaml:2.
    Stacks: a, b
1 problem.`,
    );
  });

  test.each([
    [
      'config.workerPools.all(p, p.workersPerZone > 1)',
      '_base.yaml:9: workerPools[batch].workersPerZone',
    ],
    ['config.forceDeleteStorage', 'prod/a.yaml:1: forceDeleteStorage'],
    ['has(config.kms)', 'prod/a.yaml:1: kms'],
    ['backend.type != "local"', 'prod/a.yaml:1: backend.type'],
  ])('%s is placed at %s', (require, place) => {
    expect(outcome(rule(require), {}, ['a'])).toContain(`${place}: Breaks the rule r`);
  });

  test('may only warn, or spare a stack', () => {
    const policy = rule('!config.publicEndpoint', { severity: 'warning', exempt: { b: 'Old.' } });
    expect(outcome(policy)).toMatch(/^Warning: _base.yaml:4: .*\n.*\n {4}Stack: a$/);
  });

  test('holds when only a subfolder is selected, and a policy in a subfolder holds for it alone', () => {
    expect(outcome(rule('false'), {}, undefined, 'prod')).toMatch(/2 problems/);
    const inner = { 'prod/_policy.yml': rule('false', { match: undefined }) };
    expect(outcome({ rules: [] }, inner)).toMatch(/^prod\/a.*prod\/b.*2 problems/s);
    expect(outcome(rule('true'), inner)).toMatch(/Another rule is named r/);
  });
});

test.each([
  'config.workerPools.filter(p, p.name == "default")[0].workersPerZone * 2 == 4',
  'config.workerPools.map(p, p.subnets).all(s, s.all(one, one.zone.startsWith(config.region)))',
  'config.workerPools.all(p, !("a/b" in p.labels) && p.operatingSystem in ["RHCOS"])',
  'config.timeouts.create == "3h" && config["region"].upperAscii().split("-")[0] == "US"',
  'config.name != "https://a" && true',
  '!has(config.vpcId) && type(config.name) == string // a comment',
  '{"us-south": 1}[config.region] == 1 && config.region + "-1" == "us-south-1"',
  'config.workerPools.map(p, p.workersPerZone).sum() == 3 && [].sum() == 0 && [0.5, 1.0].sum() == 1.5',
  '"2031-02-01" > "2031-01-15" && stack < "m"',
  '"a-b-c".replace("-", "$&") == "a$&b$&c" && "a-b-c".replace("-", "", 1) == "ab-c"',
  '"ab".replace("", "-") == "-a-b-" && "ab".replace("", "", 9223372036854775807) == "ab"',
  '"a-b-a".lastIndexOf("a") == 4 && "a-b".contains("-") && "a-b".matches("^a.b$")',
])('%s is kept', (require) => {
  expect(outcome(rule(require))).toBe('');
});

describe('versions', () => {
  test.each([
    'semver("4.20.2").isLessThan(semver("4.20.10")) && !semver("4.20.2").isLessThan(semver("4.20.2"))',
    'semver("4.20", true).isGreaterThan(semver("4.9", true))',
    'semver("4.21.0-rc.2").compareTo(semver("4.21.0")) == -1 && semver("4.21.0").compareTo(semver("4.12.9")) == 1',
    'semver("v4.020", true) == semver("4.20.0") && semver("4.20.1") != semver("4.20.0")',
    '[semver("5.1.3")].all(v, [v.major(), v.minor(), v.patch()] == [5, 1, 3])',
    'isSemver("4.20", true) && !isSemver("4.20") && !isSemver("latest", true)',
  ])('%s is kept', (require) => {
    expect(outcome(rule(require))).toBe('');
  });

  test('a lower patch breaks a rule, and a version that IBM chooses passes none', () => {
    const require = 'semver(config.openshiftVersion, true).compareTo(semver("4.19.11")) >= 0';
    const run = (openshiftVersion: string) =>
      outcome(rule(require, { match: undefined }), {
        'c.yaml': { ...FLEET['c.yaml'], openshiftVersion },
      });
    expect(run('4.19.3')).toMatch(/c.yaml:\d+: openshiftVersion: Breaks the rule r/);
    expect(run('4.19.11')).toMatch(/decided: "default" is no version.*Stacks: a, b\n1 problem/s);
  });
});

describe('the workers of a cluster', () => {
  const azure = { match: 'kind == "azure-upi"' };
  const withPool = (pool: object) => ({
    'c.yaml': { ...FLEET['c.yaml'], infra: { replicas: 2 }, workerPools: [{ name: 'p', ...pool }] },
  });
  const counts = '[workers.min, workers.max, workers.minVCpus, workers.maxVCpus]';

  test('are counted over pools and zones on IBM Cloud', () => {
    const more = `extends: ../_base.yaml
name: a
subnets:
  main: [{ zone: us-south-1, cidr: 10.10.1.0/24 }, { zone: us-south-2, cidr: 10.10.2.0/24 }]
workerPools: [{ name: batch, flavor: bx2.16x64, autoscaling: { min: 1, max: 5 } }]`;
    const run = (require: string) => outcome(rule(require), { 'prod/a.yaml': more }, ['a']);
    expect(run(`${counts} == [6, 14, 48, 176]`)).toBe('');
    expect(run('workers.max <= 10')).toMatch(/^prod\/a.yaml:1: workers.max: Breaks the rule r/);
  });

  test('include those that a pool starts with above its bound', () => {
    const base = BASE.replace(
      'workersPerZone: 1',
      'workersPerZone: 9, autoscaling: { min: 1, max: 2 }',
    );
    expect(outcome(rule('workers.max == 11'), { '_base.yaml': base })).toBe('');
  });

  test("include the install-config's and infra nodes on Azure", () => {
    const pool = { type: 'Standard_E8s_v5', zones: ['1', '2'], autoscaling: { min: 0, max: 3 } };
    expect(outcome(rule(`${counts} == [5, 11, 20, 68]`, azure), withPool(pool))).toBe('');
  });

  test('pass no cap on vCPUs if the name of a size does not tell them', () => {
    const files = withPool({ type: 'Standard_DS4_v2', replicas: 1 });
    expect(outcome(rule('workers.maxVCpus < 999', azure), files)).toMatch(/decided: .*maxVCpus/);
  });
});

describe('a rule that cannot be right', () => {
  const ten = '[0,1,2,3,4,5,6,7,8,9]';
  const grown = (times: number) => `"a"${'.replace("a", "aaaaaaaaaa")'.repeat(times)}`;
  test.each([
    ['true || config.publicEndpont', /Did you mean "publicEndpoint"/],
    ['!has(config.kms.privatEndpoint)', /"privateEndpoint"/],
    ['!("publicEndpont" in config)', /"publicEndpoint"/],
    ['true || config["regoin"] == ""', /"region"/],
    ['config.addons.all(a, a.verison != "")', /"version"/],
    ['config.addons.filter(a, true).map(a, a).all(a, has(a.verison))', /"version"/],
    ['!has(config.installConfig)', /has a field installConfig/],
    ['true || config.region.name == ""', /before it is text/],
    ['true || publicEndpoint', /Write config.publicEndpoint/],
    ['true || stack.startswith("a")', /no function startswith/],
    ['backend.type != "locl"', /Did you mean "local"/],
    ['true // folded && false', /A comment hides/],
    ['kind != "ibm-rocks"', /Did you mean "ibm-roks"/],
    ['!(config.endpointType in ["vpe", "privat"])', /Did you mean "private"/],
    ['config.publicEndpoint != "true"', /never equal/],
    ['config.openshiftVersion != 4.20', /never equal/],
    ['config.openshiftVersion >= "4.19.11"', /letter by letter.*semver\(/s],
    ['config.openshiftVersion < 4.19', /letter by letter/],
    ['"9" < config.openshiftVersion.split(".")[1]', /letter by letter/],
    ['config.addons.all(a, a.version <= config.openshiftVersion)', /letter by letter/],
    ['semver("4.19.1") != "4.19.1"', /never equal/],
    ['semver("4.19").minor() == 19', /semver\("4.19", true\)/],
    ['config.workerPools[0].workersPerZone > 1', /is sorted.*filter\(/s],
    ['config.workerPools.map(p, p.name)[0] == "default"', /is sorted/],
    ['config.workerPools.all(p, p.subnets[size(p.subnets) - 1].zone != "")', /is sorted/],
    ['config.tags[0] == "a"', /is sorted/],
    ['workers.maxVcpu < 9', /"maxVCpus"/],
    ['["1"].sum() == 1', /cannot be decided/],
    ['config.vpcId != ""', /cannot be decided: .*vpcId.*Stacks: a, b/s],
    ['config.region', /neither true nor false/],
    ['config.region = "a"', /Not valid CEL at: = "a"/],
    [`${'('.repeat(900)}true${')'.repeat(900)}`, /nested too deeply/],
    [`true${' && true'.repeat(300)}`, /2000 characters/],
    [`${`${ten}.all(x, `.repeat(12)}true${')'.repeat(12)} || true`, /1000000 steps/],
    [`size(["a"]${'.map(s, s + s)'.repeat(60)}) > 0`, /1000000 steps/],
    [`[1]${'.map(s, [s, s])'.repeat(60)}.all(s, s == s)`, /1000000 steps/],
    [`size(${grown(12)}) > 0`, /1000000 steps/],
    [`${grown(5)}.lastIndexOf(${grown(4)} + "b") < 0`, /1000000 steps/],
  ])('is refused at its line: %#', (require, message) => {
    const said = outcome(rule(require));
    expect(said).toMatch(message);
    expect(said).toMatch(/^_policy.yaml:4: rules\[r\].require: .*\n1 problem.$/s);
  });

  test("a key that only the installer reads must be quoted, and a pre-install's cannot be read", () => {
    const [azure, pre] = ['azure-upi', 'pre-install'].map((kind) => ({
      match: `kind == "${kind}"`,
    }));
    expect(outcome(rule('!has(config.installConfig.novel)', azure))).toMatch(/write \["novel"\]/);
    expect(outcome(rule('!("novel" in config.installConfig)', azure))).toBe('');
    expect(outcome(rule('!("novel" in config.installConfig)', pre))).toMatch(/field novel/);
  });

  test("a position counts in a list that keeps the file's order", () => {
    const azure = { match: 'kind == "azure-upi"' };
    expect(outcome(rule('config.installConfig.compute[0].replicas == 3', azure))).toBe('');
    expect(outcome(rule('config.workerPools[0].replicas == 3', azure))).toMatch(/is sorted/);
    expect(outcome(rule('true || config.tags["owner"] != ""', { match: undefined }))).toBe('');
  });

  const text = (line: string) => `rules:\n  - name: r\n    message: No.\n    ${line}\n`;
  test.each([
    [text('require: ! config.publicEndpoint'), /YAML drops this "!"/],
    [text('require: !config.publicEndpoint'), /in quotes/],
    [text('require: true\n    exempt:\n      a:'), /No reason/],
    [text('require: true\n    severty: warning'), /"severity"/],
    ['rule: []', /"rules"/],
  ])('%j is refused', (policy, message) => {
    expect(outcome(policy)).toMatch(message);
  });
});

describe('rules that would not be read', () => {
  test.each([
    '_policies.yaml',
    '_policy.yaml.txt',
    '_policy-prod.yaml',
    '_shared/_policy.yaml',
    '_shared/rules.yml',
    'prod/policy.yaml',
    '_guardrails.yaml',
    '.policy.yaml',
    'policies/_policy.yaml',
    'policies/old/limits.cel',
    '_shared/team/limits.yaml',
  ])('are refused in %s', (file) => {
    const said = outcome({ rules: [] }, { [file]: rule('false') }, ['a']);
    expect(said).toContain(`${file}:1: These rules would hold for no cluster.`);
    expect(said).toMatch(/\n1 problem.$/);
  });

  test('are left alone in a backup, as are other files of such a name', () => {
    const others = {
      '_policy.yaml.off': rule('false'),
      '_policy.yaml~': rule('false'),
      '_shared/rules.yaml': 'tags: [a]',
      'README.md': rule('false'),
      'manifests/lint.yaml': { apiVersion: 'v1', kind: 'ConfigMap', data: rule('false') },
      'prod/policy.yaml': { apiVersion: 'v1', kind: 'ClusterRole', rules: [{ verbs: ['get'] }] },
    };
    expect(outcome({ rules: [] }, others)).toBe('');
  });

  test('are not those above a cluster that is left out, nor those that a link brings to one', () => {
    const folder = scratchFolder({
      ...FLEET,
      'eu/_policy.yaml': rule('true'),
      'eu/west/d.yaml': 'extends: ../../_base.yaml\nname: d',
      '_shared/strict.yaml': rule('true'),
    });
    symlinkSync('../_shared/strict.yaml', join(folder, 'prod/_policy.yaml'));
    expect(loadClusters({ folder, projectDir: folder, stacks: ['c'] })).toHaveLength(1);
  });
});

describe('in an app of your own', () => {
  const definition = clusterFile('clusters/ibm-roks.yaml');
  const policy = rule('config.deletionProtection', { exempt: { spared: 'A trial.' } });
  const folder = scratchFolder({ '_policy.yaml': policy, 'a.yaml': definition });
  const broken = { ...definition, deletionProtection: false };
  const { kind, ...keys } = broken;
  beforeAll(() => (process.env.CLUSTERS_DIR = folder));
  afterAll(() => delete process.env.CLUSTERS_DIR);

  test.each<[string, (app: App) => unknown]>([
    ['defineCluster', (app) => addCluster(app, defineCluster('a', broken))],
    ['a construct', (app) => new RoksCluster(new ClusterStack(app, 'a'), 'one', keys)],
    [
      'a file elsewhere',
      () => loadClusterFile(join(scratchFolder({ 'a.yaml': broken }), 'a.yaml')),
    ],
    [
      'a loaded cluster that code edits',
      (app) => {
        const [cluster] = loadClusters({ folder });
        addCluster(
          app,
          Object.assign(cluster!, {
            config: { ...cluster!.config, ...{ deletionProtection: false } },
          }),
        );
      },
    ],
  ])('the policy holds for %s', (_, build) => {
    expect(() => build(Testing.app())).toThrow(/deletionProtection: Breaks the rule r/);
  });

  test('so do its exemptions', () => {
    expect(addCluster(Testing.app(), defineCluster('spared', broken)).node.id).toBe('spared');
  });
});
