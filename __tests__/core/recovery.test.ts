import { App } from 'cdktf';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PROJECT_DIR } from '../../constructs/core/context';
import { Step } from '../../constructs/core/step';
import { TerraformData } from '../../constructs/core/terraform-data';
import { recoverState } from '../../scripts/support/recovery';
import { Terraform } from '../../scripts/support/terraform';
import { ClusterStack } from '../../stacks/cluster-stack';
import { Project, succeeds } from '../support/project';
import { describeWithTools } from '../support/tools';

describeWithTools('a step that was killed', () => {
  const project = new Project({});
  const log = join(project.folder, 'log');
  const logged = () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []);
  const terraform = new Terraform(project.stackFolder('one'));
  terraform.run = async (...args) => (await succeeds(project.terraform('one', ...args))).stdout;
  const recover = () =>
    recoverState(terraform, { isHealthy: async () => true, locate: async () => undefined });

  function define(version: number, wait: string) {
    project.synth = () => {
      const app = new App({
        outdir: join(project.folder, 'cdktf.out'),
        context: { [PROJECT_DIR]: project.folder },
      });
      const stack = new ClusterStack(app, 'one');
      const step = (id: string, then: string, props: object) => {
        const made = new Step(stack, id, { run: 'none', input: {}, ...props });
        made.addOverride('provisioner', {
          'local-exec': { command: `echo ${id} >> ${log}; ${then}` },
        });
        return made;
      };
      const first = step('first', 'true', { triggers: version });
      const slow = step('slow', wait, {
        triggers: version,
        forEach: { only: 1 },
        dependsOn: [first],
      });
      step('last', 'true', { dependsOn: [slow] });
      // Its end makes Terraform save the state while `slow` runs.
      const other = new TerraformData(stack, 'other', { triggers: version, dependsOn: [first] });
      other.addOverride('provisioner', { 'local-exec': { command: 'sleep 1' } });
      app.synth();
    };
  }

  test.each([
    [1, ['first', 'slow', 'slow', 'last']],
    [2, ['first', 'slow', 'slow']],
  ])('runs again after recover, and no other does: deploy %i', async (version, expected) => {
    project.write({ log: '' });
    define(version, 'sleep 60');
    await project.prepare('one');
    const running = project.terraform('one', 'apply', '-auto-approve');
    const isSaved = () =>
      logged().includes('slow') && /"name": "slow"/.test(project.stateText('one'));
    for (let tries = 0; tries < 300 && !isSaved(); tries++) await sleep(100);
    running.kill();
    await running;

    define(version, 'true');
    project.synth();
    expect(await recover()).toBe(1);
    await succeeds(project.apply('one'));
    expect(logged()).toEqual(expected);
    expect(await recover()).toBe(0);
    await succeeds(project.plan('one'));
  });
});
