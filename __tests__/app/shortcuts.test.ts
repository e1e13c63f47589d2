import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sortInputs, stateOf } from '../../scripts/bundle/inputs';
import { writeFleet } from '../../scripts/dev/bench/workspace';
import { isMainAsShipped } from '../../scripts/synth/shipped-main';
import { copyCheckout } from '../support/checkout';
import { Project, succeeds } from '../support/project';
import { scratchFolder, writeFiles } from '../support/scratch';
import { clusterFile } from '../support/synth';
import { REPOSITORY } from '../support/tools';

const IBM = clusterFile('clusters/ibm-roks.yaml');

const synth = (folder: string, env = {}) => {
  const runner = new Project({});
  Object.assign(runner.env, env);
  const { app } = JSON.parse(readFileSync(join(folder, 'cdktf.json'), 'utf8'));
  return runner.run('sh', ['-c', app], folder);
};

function outputOf(folder: string, outdir = 'cdktf.out') {
  const read = (path: string) => readFileSync(join(folder, outdir, path), 'utf8');
  const files = readdirSync(join(folder, outdir), { recursive: true, encoding: 'utf8' }).filter(
    (path) => /^stacks.*\.(json|hcl)$/.test(path),
  );
  return {
    ...Object.fromEntries(files.map((path) => [path, read(path)])),
    manifest: JSON.parse(read('manifest.json')),
  };
}

/** What main.ts itself writes, with no shortcut. */
async function plainOutputOf(project: Project) {
  rmSync(join(project.folder, 'plain'), { recursive: true, force: true });
  const main = `process.env.CDKTF_OUTDIR = 'plain'; require(${JSON.stringify(join(REPOSITORY, 'bin/load'))})('main')`;
  await succeeds(project.run('node', ['-e', main]));
  return outputOf(project.folder, 'plain');
}

test('the shortcuts know the shipped main.ts', () => {
  expect(isMainAsShipped()).toBe(true);
});

test("a copy of a project does not keep the bundle of the original's packages", () => {
  const [original, copy] = ['old', 'updated'].map((code) => {
    const root = scratchFolder({ 'a.ts': '', 'node_modules/p/index.js': code });
    return { root, packages: join(root, 'node_modules') };
  });
  const inputs = sortInputs(original!, ['a.ts', 'node_modules/p/index.js']);
  expect(stateOf(copy!, inputs)).not.toBe(stateOf(original!, inputs));
});

test('a fleet that is written on several threads equals what main.ts writes', async () => {
  const project = new Project({});
  writeFleet(join(project.folder, 'clusters'), 36);
  await succeeds(synth(project.folder));
  expect(outputOf(project.folder)).toEqual(await plainOutputOf(project));
});

test('only what changed is written again, and no change is missed', async () => {
  const { installConfig, ...azure } = clusterFile('clusters/azure-upi.yaml');
  const project = new Project({
    'clusters/a.yaml': { ...azure, installConfig: '../install.yaml', extraManifests: '../more' },
    'clusters/b.yaml': IBM,
    'install.yaml': installConfig,
    'more/one.yaml': { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'one' } },
  });
  const terraformOf = (stack: string) => join(project.stackFolder(stack), 'cdk.tf.json');
  async function rewritten(change: () => unknown) {
    const timeOf = (stack: string) =>
      statSync(terraformOf(stack), { throwIfNoEntry: false })?.mtimeMs;
    change();
    const before = ['a', 'b'].map(timeOf);
    await succeeds(synth(project.folder));
    return ['a', 'b'].filter((stack, index) => timeOf(stack) !== before[index]);
  }
  const write = (files: Parameters<Project['write']>[0]) => () => project.write(files);
  const two = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'two' } };

  expect(await rewritten(write({}))).toEqual(['a', 'b']);
  expect(await rewritten(write({ 'terraform.lock.hcl': '# pinned' }))).toEqual([]);
  expect(await rewritten(write({ 'clusters/b.yaml': { ...IBM, name: 'b' } }))).toEqual(['b']);
  expect(
    await rewritten(write({ 'install.yaml': { ...installConfig, baseDomain: 'other.example' } })),
  ).toEqual(['a']);
  expect(await rewritten(write({ 'more/two.yaml': two }))).toEqual(['a']);
  expect(await rewritten(() => appendFileSync(terraformOf('b'), ' '))).toEqual(['b']);
  expect(await rewritten(() => rmSync(project.stackFolder('a'), { recursive: true }))).toEqual([
    'a',
  ]);
  expect(await rewritten(write({ 'cdktf.out/fingerprints.json': '{"a' }))).toEqual(['a', 'b']);
  expect(outputOf(project.folder)).toEqual(await plainOutputOf(project));

  // The way to the state leads from the output folder, so a copy elsewhere is not current.
  cpSync(join(project.folder, 'cdktf.out'), join(project.folder, 'deep/out'), { recursive: true });
  await succeeds(synth(project.folder, { CDKTF_OUTDIR: 'deep/out' }));
  expect(outputOf(project.folder, 'deep/out')['stacks/b/cdk.tf.json']).toContain(
    '"../../../../state/b.tfstate"',
  );
  expect((await synth(project.folder, { SYNTH_HCL_OUTPUT: 'true' })).output).toContain(
    '--hcl is refused',
  );
});

test('in a checkout, an edit to the code or to main.ts shows in the next synth', async () => {
  const folder = copyCheckout(scratchFolder({ 'clusters/a.yaml': IBM }));
  const edit = (file: string, from: string, to: string) =>
    writeFiles(folder, { [file]: readFileSync(join(folder, file), 'utf8').replace(from, to) });
  await succeeds(synth(folder));
  edit('stacks/terraform-version.ts', '1.10', '1.11');
  await succeeds(synth(folder));
  expect(outputOf(folder)['stacks/a/cdk.tf.json']).toContain('>= 1.11');

  edit('stacks/state-backend.ts', 'super(', "if (scope) throw new Error('planted');\nsuper(");
  const line = readFileSync(join(folder, 'stacks/state-backend.ts'), 'utf8').split('planted')[0]!;
  expect((await synth(folder)).output).toContain(
    `stacks/state-backend.ts:${line.split('\n').length}:`,
  );
  edit('stacks/state-backend.ts', "if (scope) throw new Error('planted');\n", '');

  edit(
    'main.ts',
    'addCluster(app, cluster)',
    "addCluster(app, cluster).addOverride('locals.from', process.env.FROM)",
  );
  for (const FROM of ['first run', 'second run']) {
    await succeeds(synth(folder, { FROM }));
    expect(outputOf(folder)['stacks/a/cdk.tf.json']).toContain(FROM);
  }
});
