import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Review } from '../../scripts/review/compare';
import { copyCheckout } from '../support/checkout';
import { gitIn } from '../support/git';
import { scratchFolder, writeFiles } from '../support/scratch';
import { clusterFile, edited } from '../support/synth';
import { describeWithTools, REPOSITORY, toolPath } from '../support/tools';

const roks = clusterFile('examples/ibm-existing-vpc.yaml');
const upi = clusterFile('clusters/azure-upi.yaml');

// The project is a folder inside its repository.
const top = scratchFolder({
  'my infra/clusters/roks.yaml': roks,
  'my infra/clusters/upi.yaml': upi,
});
const project = join(top, 'my infra');
const git = gitIn(project);

function command(args: string[], env = {}) {
  return spawnSync(process.execPath, ['bin/openshift-cdktf.js', ...args], {
    cwd: project,
    encoding: 'utf8',
    env: { PATH: process.env.PATH, ...env },
  });
}

function review(base: string, env = {}) {
  const { status, stdout, stderr } = command(
    ['review', '--base', base, '--format', 'json', '--fail-on', 'destroy'],
    env,
  );
  expect(stderr).toBe('');
  const { stacks, unchanged }: Review = JSON.parse(stdout);
  return {
    status,
    unchanged,
    stacks,
    verdicts: Object.fromEntries(stacks.map(({ stack, verdict }) => [stack, verdict])),
  };
}

beforeAll(() => {
  copyCheckout(project, top);
  git('init', '--quiet', top);
  git('add', '.');
  git('commit', '--quiet', '-m', 'Base');
});
afterEach(() => {
  git('checkout', '--quiet', '.');
  git('clean', '--quiet', '-fdx');
});

test('an ordinary edit exits 0 and leaves the working tree and the index alone', () => {
  writeFiles(project, { 'clusters/roks.yaml': { ...roks, tags: ['env:prod'] } });
  const before = git('status', '--porcelain', '--ignored');
  expect(review('HEAD')).toMatchObject({
    status: 0,
    unchanged: ['upi'],
    verdicts: { roks: 'in place' },
  });
  expect(git('status', '--porcelain', '--ignored')).toBe(before);
});

test('a destroy fails the run only when asked to, also against an output folder', () => {
  expect(command(['synth']).status).toBe(0);
  writeFiles(project, { 'clusters/roks.yaml': edited(roks, (f) => f.workerPools.pop()) });
  expect(review('cdktf.out')).toMatchObject({
    status: 2,
    unchanged: ['upi'],
    verdicts: { roks: 'destroy' },
  });
  expect(command(['review', '--base', 'cdktf.out'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('**DESTROY**'),
  });
});

test('--fail-on loss lets an upgrade and a restart pass, and no destroy', () => {
  const statuses = () =>
    ['loss', 'destroy'].map((on) => command(['review', '--base', 'HEAD', '--fail-on', on]).status);
  writeFiles(project, {
    'clusters/roks.yaml': { ...roks, openshiftVersion: '4.21' },
    'clusters/upi.yaml': { ...upi, openshiftVersion: '4.20.9' },
  });
  expect(statuses()).toEqual([0, 2]);
  writeFiles(project, { 'clusters/roks.yaml': edited(roks, (f) => f.workerPools.pop()) });
  expect(statuses()).toEqual([2, 2]);
});

test('an output folder outside the project shows no change by its place alone', () => {
  const elsewhere = join(scratchFolder(), 'deep/out');
  const env = { PATH: process.env.PATH, CDKTF_OUTDIR: elsewhere };
  expect(spawnSync(process.execPath, ['bin/app.js'], { cwd: project, env }).status).toBe(0);
  expect(review(elsewhere)).toMatchObject({ status: 0, stacks: [], unchanged: ['roks', 'upi'] });
});

test('an edit to a construct counts', () => {
  const path = 'config/azure-upi/names.ts';
  writeFiles(project, {
    [path]: readFileSync(join(project, path), 'utf8').replace('}-nsg`', '}-firewall`'),
  });
  const { status, stacks } = review('HEAD');
  expect(status).toBe(2);
  expect(stacks[0]?.findings).toContainEqual(
    expect.objectContaining({
      verdict: 'replace',
      subject: 'azurerm_network_security_group.network_nsg',
      fields: [],
    }),
  );
});

test('STACKS narrows both sides, also to a file that only one has', () => {
  writeFiles(project, {
    'clusters/added.yaml': { ...roks, name: 'added' },
    'clusters/upi.yaml': '[',
  });
  const { unchanged, verdicts } = review('HEAD', { STACKS: 'added,roks' });
  expect([unchanged, verdicts]).toEqual([['roks'], { added: 'new' }]);
});

test.each([
  ['nowhere', {}, /neither a git ref nor a folder/],
  ['clusters', {}, /not the whole output of a synth/],
  ['HEAD', { STACKS: 'rox' }, /rox, which neither side has/],
])('--base %s with %j is refused', (base, env, message) => {
  expect(command(['review', '--base', base], env)).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

describeWithTools('the workflows', () => {
  test('pass actionlint', () => {
    const files = ['review', 'review-comment'].map((name) => `.github/workflows/${name}.yml`);
    expect(
      spawnSync(toolPath('main', 'bin/actionlint'), files, { cwd: REPOSITORY, encoding: 'utf8' }),
    ).toMatchObject({ status: 0, stdout: '' });
  });

  test("never give write access to a pull request's code", () => {
    const [runs, posts] = ['review', 'review-comment'].map((name) =>
      clusterFile(`.github/workflows/${name}.yml`),
    );
    expect(runs).toMatchObject({ on: 'pull_request', permissions: { contents: 'read' } });
    expect(JSON.stringify([runs, posts])).not.toContain('secrets.');
    expect(JSON.stringify(posts)).not.toMatch(/actions\/checkout|"run":/);
  });
});
