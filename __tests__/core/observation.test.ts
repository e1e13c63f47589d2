import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { hcl } from '../../constructs/core/expression';
import { Observation, repairedWhen } from '../../constructs/core/observation';
import { Step } from '../../constructs/core/step';
import { defineReads, defineSteps } from '../../constructs/core/step-descriptor';
import { TerraformData } from '../../constructs/core/terraform-data';
import { succeeds } from '../support/project';
import { describeWithTools } from '../support/tools';
import { projectWithSteps } from './project-with-steps';

const colour = z.object({ colour: z.string() });
const steps = defineSteps('test', { paint: { input: colour } });
const reads = defineReads('test', {
  wall: { input: z.object({ id: z.string() }), output: colour },
});

// The cloud is a file.
const CLOUD = `{
  run: async ({ colour }) => fs.writeFileSync('wall', colour),
  read: async () => (console.log('Looking'), { colour: fs.readFileSync('wall', 'utf8') }),
}`;

describeWithTools('an observed step', () => {
  test.each(['terraform', 'tofu'])('repairs a change by hand in %s', async (binary) => {
    let note = 'first';
    const project = projectWithSteps(CLOUD, (stack) => {
      const wall = new TerraformData(stack, 'wall', { input: note });
      const live = new Observation(stack, 'live', { read: reads.wall, input: { id: wall.id } });
      new Step(stack, 'paint', {
        step: steps.paint,
        input: { colour: 'red' },
        triggers: { colour: repairedWhen(hcl`${live.seen('colour')} != "red"`, 'red') },
      });
    });
    project.env.TERRAFORM_BINARY_NAME = binary;
    project.write({ wall: 'bare' });
    await succeeds(project.apply('one'));

    // A pending edit of what the read refers to must not put the read off.
    note = 'second';
    expect((await project.plan('one')).changes).toMatchObject([{ address: 'terraform_data.wall' }]);

    project.write({ wall: 'blue' });
    const { output } = await succeeds(project.apply('one'));
    expect(output).toContain('colour = "red" -> (known after apply)');
    expect(readFileSync(join(project.folder, 'wall'), 'utf8')).toBe('red');
    await succeeds(project.plan('one'));
  });
});
