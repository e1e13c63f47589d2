import { succeeds, type Project } from '../support/project';
import { withRelease } from '../support/released';

/** Deploys with the released code, then once with today's, which must lose nothing. */
export async function upgrade(project: Project, stack: string) {
  await withRelease(project, () => succeeds(project.apply(stack)));
  const outputs = project.outputs(stack);

  const { code, changes, output } = await project.plan(stack);
  expect({ code, output }).not.toMatchObject({ code: 1 });
  // A field that can now be edited loses its record.
  const kept = changes.filter(({ address }) => !address.startsWith('terraform_data.guard['));
  expect(kept.filter(({ action }) => !['create', 'update', 'remove'].includes(action))).toEqual([]);
  await succeeds(project.terraform(stack, 'apply', '-input=false', 'plan'));
  const next = await project.plan(stack);
  expect(next).toMatchObject({ code: 0, changes: [] });
  expect(project.outputs(stack)).toMatchObject(outputs);
  return { changes, output: next.output };
}
