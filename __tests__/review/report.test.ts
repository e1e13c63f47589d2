import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compare } from '../../scripts/review/compare';
import { COMMENT_LIMIT, markdownOf } from '../../scripts/review/markdown';
import { effectOf, PROVIDER_RULES } from '../../scripts/review/provider-rules';
import { clusterFile, edited } from '../support/synth';
import { describeWithShared, REPOSITORY, SHARED } from '../support/tools';
import { reviewOf, sideOf } from './reviewing';

const roks = clusterFile('examples/ibm-existing-vpc.yaml');
const upi = clusterFile('clusters/azure-upi.yaml');
const aws = clusterFile('examples/pre-install-aws.yaml');

test('counts come first, then what is grave with its field, then the rest folded', () => {
  const text = markdownOf(
    reviewOf(roks, (f) => {
      f.workerPools[0].flavor = 'bx2.8x32';
      f.workerPools[1].name = 'jobs';
      f.tags = ['env:prod'];
    }),
  );
  const positions = [
    'Clusters: **1 refused**, 0 unchanged.',
    'This is not a plan.',
    '**DESTROY** `demo`: `ibm_container_vpc_worker_pool.pool_batch`, because of `workerPools[batch]`\n',
    '`workerPools[default].flavor`: `bx2.4x16` → `bx2.8x32`',
    '`jobs`: `0` → `2 to 10`',
    '<details>',
    '`tags`: `[]` → `["env:prod"]`',
    '```mermaid',
  ].map((part) => text.indexOf(part));
  expect(positions).not.toContain(-1);
  expect(positions).toEqual(positions.toSorted((a, b) => a - b));
});

test('a rebuild names the field behind it, not the others that were edited', () => {
  const withoutAddons = edited(roks, (f) => delete f.workerPools[1].autoscaling);
  const [stack] = reviewOf(withoutAddons, (f) =>
    Object.assign(f, { deletionProtection: false, tags: ['a:b'], podSubnet: '172.17.64.0/18' }),
  ).stacks;
  const replaced = stack?.findings.filter(({ verdict }) => verdict === 'replace');
  expect(replaced?.map(({ subject }) => subject)).toContain(
    'ibm_container_vpc_worker_pool.pool_batch',
  );
  expect(new Set(replaced?.flatMap(({ fields }) => fields))).toEqual(new Set(['podSubnet']));
});

test('removed and renamed files and backend edits are shown', () => {
  const backend = { type: 's3', bucket: 'b', key: 'k', region: 'r' };
  const review = compare(
    sideOf({ old: roks, gone: upi, tags: aws }),
    sideOf({ new: roks, tags: { ...aws, backend } }),
  );
  expect(review.stacks.map(({ stack, verdict }) => [stack, verdict])).toEqual([
    ['gone', 'removed'],
    ['new', 'orphan'],
    ['tags', 'orphan'],
  ]);
  expect(markdownOf(review)).toMatch(
    /ORPHAN.*`new`.*old.tfstate.*ORPHAN.*`tags`.*REMOVED.*`gone`.*RENAMED.*`old` → `new`/s,
  );
});

test('a renamed file that names its old state is no loss', () => {
  const backend = { type: 'local', path: '../state/old.tfstate' };
  const { stacks } = compare(sideOf({ old: roks }), sideOf({ new: { ...roks, backend } }));
  expect(stacks).toMatchObject([{ verdict: 'none', renamedFrom: 'old', findings: [] }]);
});

test.each([
  ['deletionProtection', roks, false],
  ['forceDeleteStorage', roks, true],
  ['deletionProtection', upi, false],
  ['deleteVolumes', upi, true],
])('lifting %s is listed first, and restoring it is not', (field, file, value) => {
  const lifted = reviewOf(file, (f) => (f[field] = value));
  expect(markdownOf(lifted)).toContain(
    `Read these first\n\n- **UNPROTECT** \`demo\`: \`${field}\``,
  );
  const restored = reviewOf({ ...file, [field]: value }, (f) => (f[field] = !value));
  expect(restored.stacks[0]?.findings).toEqual([]);
});

test("a secret in an older release's output is not shown", () => {
  const backend = { type: 'http', address: 'https://example.com/state' };
  const [base, head] = [1, 2].map(() => sideOf({ demo: { ...roks, backend } }));
  const { terraform, declarations } = base!.stacks.get('demo')!;
  const leak = (text = '') => text.replace('com/state', 'com/state?private_token=hunter2');
  base!.stacks.set('demo', { terraform: leak(terraform), declarations: leak(declarations) });
  const text = JSON.stringify(compare(base!, head!));
  expect([text.includes('hidden'), text.includes('hunter2')]).toEqual([true, false]);
});

test('shared resources are listed as they are tagged and untagged', () => {
  const [stack] = reviewOf(
    aws,
    (f) => (f.installConfig.platform.aws.vpc.subnets[1].id = 'subnet-0fedcba9876543210'),
  ).stacks;
  expect(stack).toMatchObject({
    tagged: ['subnet subnet-0fedcba9876543210: kubernetes.io/cluster/demo-x7k2p=shared'],
    untagged: ['subnet subnet-0123456789abcdef1: kubernetes.io/cluster/demo-x7k2p=shared'],
  });
});

test('worker counts are shown for each kind', () => {
  const machines = clusterFile('examples/pre-install-ibmcloud.yaml');
  const workers = [
    reviewOf(roks, (f) => (f.workerPools[0].workersPerZone = 3)),
    reviewOf(upi, (f) => (f.installConfig.compute[0].replicas = 6)),
    reviewOf(machines, (f) => (f.installConfig.compute[0].replicas = 6)),
  ].flatMap(({ stacks }) => stacks[0]?.workers);
  expect(workers).toEqual([
    { name: 'default', before: '4', after: '6' },
    { name: 'vCPUs', before: '48 to 176', after: '56 to 184' },
    { name: 'worker', before: '3 × Standard_D4as_v5', after: '6 × Standard_D4as_v5' },
    { name: 'vCPUs', before: '12', after: '24' },
    { name: 'demo-x7k2p-worker-2', before: '2', after: '3' },
  ]);
});

test('what is newly open to the internet is shown, and what was open is not', () => {
  const internal = edited(upi, (f) => (f.installConfig.publish = 'Internal'));
  const opened = [
    reviewOf(internal, (f) => (f.installConfig.publish = 'External')),
    reviewOf(upi, (f) => (f.bootstrap = { sshSourceRanges: ['10.1.0.0/16', '203.0.113.0/24'] })),
    reviewOf({ ...roks, publicEndpoint: false }, (f) => delete f.publicEndpoint),
    reviewOf(roks, (f) => (f.tags = ['a:b'])),
  ].map(({ stacks }) => stacks[0]?.newlyOpen);
  expect(opened).toEqual([
    ['the console and routes', 'port 6443, from any address'],
    ['SSH to the bootstrap machine, from 203.0.113.0/24'],
    ['the console and routes', 'the API, from any address'],
    [],
  ]);
});

test("users' text stays text", () => {
  const hostile = '`` </details> @everyone [x](https://example.com)\n# Fine\u001b[2J';
  const text = markdownOf(reviewOf(upi, (f) => (f.installConfig.cpuPartitioningMode = hostile)));
  expect(text).toContain(
    '``` `` </details> @everyone [x](https://example.com)\\u{a}# Fine\\u{1b}[2J ```',
  );
  expect(text.replace(/(`+) .*? \1/g, '')).not.toContain('@everyone');
});

test('a long review keeps what is grave, fits a comment and says what is left out', () => {
  const [stack] = reviewOf(roks, (f) => f.workerPools.pop()).stacks;
  const stacks = Array.from({ length: 100 }, (_, index) =>
    JSON.parse(
      JSON.stringify({ ...stack, stack: `c${index}` }).replaceAll('batch', `batch${index}`),
    ),
  );
  const text = markdownOf({ stacks, policy: [], unchanged: [], notes: [] });
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(COMMENT_LIMIT);
  expect(text.match(/DESTROY.*pool_batch/g)).toHaveLength(100);
  expect(text).toMatch(/\d+ more do not fit/);
  expect(text.split('<details>').length).toBe(text.split('</details>').length);
});

test("the README's picture is the one that review draws", () => {
  const [stack] = compare({ stacks: new Map(), notes: [] }, sideOf({ demo: roks })).stacks;
  expect(readFileSync(join(REPOSITORY, 'README.md'), 'utf8')).toContain(stack?.diagram);
});

test("the README's review is that of its cluster file", () => {
  const readme = readFileSync(join(REPOSITORY, 'README.md'), 'utf8');
  const file = /```yaml\n(.*?)```/s.exec(readme)![1]!;
  const text = markdownOf(
    compare(sideOf({ shop: file }), sideOf({ shop: file.replace(/.*\n$/, '') })),
  );
  const quoted = [...readme.matchAll(/^> (.*)/gm)].map(([, line]) => line);
  expect(quoted).toHaveLength(2);
  expect(text.split('\n')).toEqual(expect.arrayContaining(quoted));
});

test('an attribute or a type that is not known counts as replacing', () => {
  expect([effectOf('azurerm_subnet', 'novel'), effectOf('novel_type', 'name')]).toEqual([
    'replace',
    'replace',
  ]);
});

describeWithShared("the IBM provider's recorded behaviour", () => {
  test.each(Object.keys(PROVIDER_RULES).filter((type) => type.startsWith('ibm_')))('%s', (type) => {
    const { resources } = JSON.parse(
      readFileSync(join(SHARED, 'reference/ibm-provider-behaviour.json'), 'utf8'),
    );
    const attributes = Object.entries<{ force_new?: boolean }>(resources[type].attributes);
    const missed = attributes.filter(
      ([name, { force_new }]) => force_new && effectOf(type, name) !== 'replace',
    );
    expect(missed).toEqual([]);
  });
});
