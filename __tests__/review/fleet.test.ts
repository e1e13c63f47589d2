import { appendFileSync, cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Review } from '../../scripts/review/compare';
import { commitAll } from '../support/git';
import { Project, succeeds } from '../support/project';
import { writeFiles } from '../support/scratch';
import { clusterFile } from '../support/synth';
import { REPOSITORY } from '../support/tools';

const roks = clusterFile('examples/ibm-existing-vpc.yaml');
const NAMES = [...'abcdefghij'].map((letter) => `c-${letter}`);

test('the review of a fleet misses no change, against a git ref and against a folder', async () => {
  const project = new Project({
    '.gitignore': 'node_modules\ncdktf.out\nearlier\n',
    'clusters/_base.yaml': roks,
    'clusters/_small.yaml': { tags: ['size:small'] },
    ...Object.fromEntries(
      NAMES.map((name) => [
        `clusters/${name}.yaml`,
        { extends: ['_base.yaml', ...(name === 'c-b' ? ['_small.yaml'] : [])], name },
      ]),
    ),
  });
  commitAll(project.folder);
  await succeeds(project.command('synth'));
  // Like any command for one stack, this leaves a manifest that names no other.
  await succeeds(project.run('env', ['STACKS=c-a', 'node', join(REPOSITORY, 'bin/app.js')]));
  const earlier = join(project.folder, 'earlier');
  cpSync(join(project.folder, 'cdktf.out'), earlier, { recursive: true });

  appendFileSync(join(project.folder, 'clusters/c-a.yaml'), '\n# Only a comment.\n');
  project.write({
    'clusters/_small.yaml': { tags: ['size:large'] },
    'clusters/new.yaml': { extends: '_base.yaml', name: 'new' },
  });
  rmSync(join(project.folder, 'clusters/c-c.yaml'));
  async function review(base: string) {
    const { stdout } = await succeeds(
      project.command('review', '--base', base, '--format', 'json'),
    );
    const { stacks, unchanged }: Review = JSON.parse(stdout);
    return { unchanged, verdicts: stacks.map(({ stack, verdict }) => `${stack}: ${verdict}`) };
  }
  const expected = {
    unchanged: NAMES.filter((name) => !['c-b', 'c-c'].includes(name)),
    verdicts: ['c-c: removed', 'c-b: in place', 'new: new'],
  };
  expect(await review('HEAD')).toEqual(expected);
  expect(await review('earlier')).toEqual(expected);

  // Another app wrote this stack after its fingerprint was taken.
  const file = 'stacks/c-a/cdk.tf.json';
  const json = JSON.parse(readFileSync(join(earlier, file), 'utf8'));
  json.resource.null_resource = { ...json.resource.null_resource, theirs: {} };
  writeFiles(earlier, { [file]: JSON.stringify(json) });
  expect((await review('earlier')).unchanged).not.toContain('c-a');

  rmSync(join(earlier, 'stacks/c-d'), { recursive: true });
  expect((await project.command('review', '--base', 'earlier')).output).toContain(
    'earlier no longer holds all its stacks, such as c-d.',
  );

  project.write({ 'clusters/c-e.yaml': { extends: '_base.yaml', name: 'c-f' } });
  expect((await project.command('review', '--base', 'HEAD')).output).toMatch(
    /The working tree does not synthesize.*c-e.yaml describes/,
  );
});
