import { MAX_FILE_BYTES } from '../../config/source/text-file';
import { Project } from '../support/project';
import { clusterFile, loadCluster, problemsOf } from '../support/synth';

const filled = (line: (index: number) => string, length = 200_000) =>
  Array.from({ length }, (_, index) => line(index))
    .join('')
    .slice(0, MAX_FILE_BYTES - 100)
    .replace(/[^\n]*$/, '');

const KIND = 'kind: ibm-roks\n';

test.each([
  ['unknown keys', KIND + filled((n) => `unknown_key_${n}: 1\n`, 45_000), /Unknown key/],
  ['anchors and aliases', KIND + filled((n) => `x-${n}: [&a${n} 1, *a${n}]\n`), /aliases expanded/],
  [
    'one long text, many times',
    `x-a: &a ${'a'.repeat(500_000)}\nx-b: [${'*a,'.repeat(50_000)}]`,
    /aliases expanded/,
  ],
  ['brackets', '['.repeat(MAX_FILE_BYTES - 1), /32 levels/],
  ['list items', `[${'1,'.repeat(MAX_FILE_BYTES / 2 - 2)}]`, /100000 values/],
  ['dashes', '- '.repeat(MAX_FILE_BYTES / 2 - 1), /32 levels/],
  ['syntax errors', filled(() => 'key: "a" and b\n'), /Not valid YAML/],
  [
    'empty pools',
    `${KIND}workerPools:\n${filled(() => '- {name: 1, x: 1}\n', 19_000)}`,
    /first 200 are shown/,
  ],
])('a file full of %s is refused within 400 MB of heap', async (_, text, message) => {
  const project = new Project({ 'clusters/a.yaml': text });
  project.env.NODE_OPTIONS = '--max-old-space-size=400';
  expect(await project.command('synth')).toMatchObject({
    code: 1,
    output: expect.stringMatching(message),
  });
});

const roks = clusterFile('clusters/ibm-roks.yaml');
const upi = clusterFile('clusters/azure-upi.yaml');
const many = <Item>(length: number, item: (n: number) => Item) =>
  Array.from({ length }, (_, n) => item(n));
const subnets = (n: number) => [`g${n}`, [{ zone: 'us-south-1', cidr: `10.${n}.0.0/24` }]];

test.each([
  ['workerPools', { workerPools: many(5000, (n) => ({ ...roks.workerPools[0], name: `p${n}` })) }],
  ['tags', { tags: many(1001, (n) => `t${n}`) }],
  ['subnets.g200[0].cidr', { subnets: Object.fromEntries(many(250, subnets)) }],
])('too many entries are refused at %s, and nothing more is checked', (field, more) => {
  expect(problemsOf({ ...roks, ...more })).toMatchObject([
    { field, remedy: expect.stringMatching(/at most/) },
  ]);
});

test('an address of 900,000 slashes is read', () => {
  const address = `http://proxy${'/'.repeat(900_000)}x`;
  const installConfig = { ...upi.installConfig, proxy: { httpProxy: address } };
  expect(loadCluster({ ...upi, installConfig }).config).toHaveProperty(
    'installConfig.proxy.httpProxy.length',
    address.length,
  );
  expect(problemsOf({ ...roks, backend: { type: 'http', address } })).toEqual([]);
});
