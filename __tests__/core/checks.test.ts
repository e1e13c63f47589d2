import { Checks } from '../../constructs/core/checks';
import { condition, hcl } from '../../constructs/core/expression';
import { TerraformData } from '../../constructs/core/terraform-data';
import { describeWithTools } from '../support/tools';
import { projectWithSteps } from './project-with-steps';

async function planWith(binary: string, isOneUnknown: boolean) {
  const project = projectWithSteps('{}', (stack) => {
    const later = new TerraformData(stack, 'later');
    new Checks(stack, 'checks', [
      condition(hcl`false`, `pools[blue] and pools[${hcl`lower("RED")`}] are wrong.`),
      condition(isOneUnknown ? hcl`${later}.id != ""` : hcl`true`, 'This one holds.'),
      condition(hcl`false`, 'pools[web] is wrong.'),
    ]);
  });
  project.env.TERRAFORM_BINARY_NAME = binary;
  await project.prepare('one');
  return project.terraform('one', 'plan', '-input=false');
}

describeWithTools.each(['terraform', 'tofu'])('checks in %s', (binary) => {
  test('fail with one error, in which no name is taken for a colour', async () => {
    const { code, output } = await planWith(binary, false);
    expect([code, output.match(/Error:/g)?.length]).toEqual([1, 1]);
    expect(output).toContain('pools["blue"] and pools["red"] are wrong. pools[web] is wrong.');
    expect(output).not.toContain('This one holds');
  });

  test('still fail the plan while one of them is unknown', async () => {
    const { code, output } = await planWith(binary, true);
    expect([code, output]).toEqual([1, expect.stringContaining('pools[web] is wrong.')]);
  });
});
