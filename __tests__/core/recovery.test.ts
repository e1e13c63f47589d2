import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { CheckStep } from '../../constructs/core/check-step';
import { Step } from '../../constructs/core/step';
import { defineSteps } from '../../constructs/core/step-descriptor';
import { TerraformData } from '../../constructs/core/terraform-data';
import { recoverState } from '../../scripts/support/recovery';
import { Terraform } from '../../scripts/support/terraform';
import { succeeds } from '../support/project';
import { describeWithTools } from '../support/tools';
import { projectWithSteps } from './project-with-steps';

const { work } = defineSteps('test', {
  work: { input: z.object({ name: z.string(), version: z.number().optional() }) },
});

/** Plans are told apart by their times, which count in seconds. */
const nextSecond = () => sleep(1000);

const WORK = `{
  async run({ name }) {
    fs.appendFileSync('log', name + '\\n');
    if (name === process.env.FAILS) throw new Error('Failed');
    if (name === process.env.HANGS) await new Promise((resolve) => setTimeout(resolve, 60_000));
  },
}`;

describeWithTools('a step', () => {
  let version = 0;
  const project = projectWithSteps(WORK, (stack) => {
    const step = (name: string, props: object) =>
      new Step(stack, name, { step: work, input: { name }, triggers: version, ...props });
    const first = new CheckStep(stack, 'check', { step: work, input: { name: 'check', version } });
    const slow = step('slow', { count: 1, dependsOn: [first] });
    step('last', { dependsOn: [slow] });
    // Its end makes Terraform save the state while a step hangs.
    const other = new TerraformData(stack, 'other', { triggers: version });
    other.addOverride('provisioner', {
      'local-exec': {
        command: 'until [ -z "$HANGS" ] || grep -q "$HANGS" ../../../log; do sleep 0.1; done',
      },
    });
    new TerraformData(stack, 'saved', { input: `saved-${version}`, dependsOn: [other] });
  });
  const logged = () => readFileSync(join(project.folder, 'log'), 'utf8').trim().split('\n');
  const terraform = new Terraform(project.stackFolder('one'));
  terraform.run = async (...args) => (await succeeds(project.terraform('one', ...args))).stdout;
  const recover = () =>
    recoverState(terraform, { isHealthy: async () => true, locate: async () => undefined });

  beforeEach(async () => {
    version += 1;
    project.write({ log: '', 'state/.keep': '' });
    await project.prepare('one');
  });

  test('that fails runs again in the next deploy, and no other does', async () => {
    project.env.FAILS = 'slow';
    expect((await project.apply('one')).code).toBe(1);
    delete project.env.FAILS;
    await succeeds(project.apply('one'));
    expect(logged()).toEqual(['check', 'slow', 'slow', 'last']);
  });

  test.each([
    ['slow', ['check', 'slow', 'slow', 'last']],
    ['check', ['check', 'check', 'slow', 'last']],
  ])('that is cut short never counts as done: %s', async (name, expected) => {
    project.env.HANGS = name;
    const running = project.terraform('one', 'apply', '-auto-approve');
    for (
      let tries = 0;
      tries < 600 && !project.stateText('one').includes(`saved-${version}`);
      tries++
    )
      await sleep(100);
    running.kill();
    await running;
    delete project.env.HANGS;
    await nextSecond();

    expect(await project.apply('one')).toMatchObject({
      code: 1,
      output: expect.stringContaining(
        `step ${name} may not have finished. Run the command recover one`,
      ),
    });
    expect(await recover()).toBe(1);
    await succeeds(project.apply('one'));
    expect(logged()).toEqual(expected);
    expect(await recover()).toBe(0);
    await succeeds(project.plan('one'));
  });

  test('does not stand in the way of an import, before or after it has run', async () => {
    const fresh = projectWithSteps(WORK, (stack) => {
      new Step(stack, 'counted', { step: work, input: { name: 'counted' }, count: 1 });
      new TerraformData(stack, 'adopted');
    });
    await fresh.prepare('one');
    await succeeds(fresh.terraform('one', 'import', 'terraform_data.adopted', 'id'));
    await succeeds(fresh.apply('one'));
    await succeeds(fresh.terraform('one', 'state', 'rm', 'terraform_data.adopted'));
    await succeeds(fresh.terraform('one', 'import', 'terraform_data.adopted', 'id'));
  });

  test('without its receipt is refused by OpenTofu too', async () => {
    const tofu = projectWithSteps(WORK, (stack) => {
      new Step(stack, 'only', { step: work, input: { name: 'only' } });
    });
    tofu.env.TERRAFORM_BINARY_NAME = 'tofu';
    await succeeds(tofu.apply('one'));
    await succeeds(tofu.plan('one'));
    await succeeds(tofu.terraform('one', 'state', 'rm', 'terraform_data.only_receipt'));
    await nextSecond();
    expect((await tofu.plan('one')).output).toContain('may not have finished');
  });
});
