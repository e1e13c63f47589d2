import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { smallest, STACK, withDeployment } from '../ibm/deployment';
import { succeeds } from '../support/project';
import { scratchFolder } from '../support/scratch';
import { describeWithTools } from '../support/tools';

/** A link to a folder at another depth, as /tmp is on macOS. */
function linkToElsewhere(link: string) {
  const target = join(scratchFolder(), 'private/deeper');
  mkdirSync(target, { recursive: true });
  symlinkSync(target, link);
  return link;
}

describeWithTools('an output folder behind a symbolic link', () => {
  test('keeps the state and the steps', () =>
    withDeployment(smallest({ deletionProtection: false }), async ({ project, cloud }) => {
      linkToElsewhere(join(project.folder, 'cdktf.out'));
      await succeeds(project.apply(STACK));
      expect(project.resources(STACK).map(({ type }) => type)).toContain(
        'ibm_container_vpc_cluster',
      );

      const output = join(linkToElsewhere(join(scratchFolder(), 'tmp')), 'out');
      const diff = await succeeds(project.cdktf('diff', STACK, '--output', output));
      expect(diff.output).toContain('No changes.');
      await succeeds(project.cdktf('destroy', STACK, '--auto-approve', '--output', output));
      expect(cloud.leftovers()).toEqual([]);
    }));

  test("commands write to cdktf.json's output", () =>
    withDeployment(smallest(), async ({ project }) => {
      const settings = JSON.parse(readFileSync(join(project.folder, 'cdktf.json'), 'utf8'));
      project.write({ 'cdktf.json': JSON.stringify({ ...settings, output: 'build/terraform' }) });
      await succeeds(project.command('synth'));
      const written = ['build/terraform/stacks/roks/cdk.tf.json', 'cdktf.out'];
      expect(written.map((path) => existsSync(join(project.folder, path)))).toEqual([true, false]);
    }));
});
