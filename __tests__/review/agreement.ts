import type { Verdict } from '../../scripts/review/compare';
import { succeeds, type Project } from '../support/project';
import { edited, type ClusterFile, type Edit } from '../support/synth';
import { reviewOf } from './reviewing';

export type Row = [name: string, expected: Verdict, change: Edit];

/** Deploys a file once, then holds the review of each edit against Terraform's plan for it. */
export function agreesWithTerraform(
  start: () => Promise<{ project: Project; file: ClusterFile }>,
  rows: Row[],
) {
  let project: Project;
  let file: ClusterFile;
  beforeAll(async () => {
    ({ project, file } = await start());
    project.write({ 'clusters/demo.yaml': file });
    await succeeds(project.apply('demo'));
  });

  test.each(rows)('%s: %s', async (_, expected, change) => {
    project.write({ 'clusters/demo.yaml': edited(file, change) });
    const plan = await project.plan('demo');
    const ofValue = plan.changes.filter(
      ({ type, address }) =>
        !['terraform_data', 'null_resource'].includes(type) ||
        /_untag|network_detach/.test(address),
    );
    const planned = (action: string) =>
      ofValue
        .filter((one) => one.action === action)
        .map(({ address }) => address)
        .sort();
    const verdicts = [
      plan.code === 1 && 'refused',
      planned('delete').length > 0 && 'destroy',
      planned('replace').length > 0 && 'replace',
      plan.code === 2 ? 'in place' : 'none',
    ];
    const [review] = reviewOf(file, change).stacks;
    expect({
      terraform: verdicts.find(Boolean),
      review: review?.verdict ?? 'none',
      output: plan.output,
    }).toEqual({
      // Terraform knows nothing of what a step does, or of what a later destroy would.
      terraform: ['upgrade', 'disrupt', 'unprotect'].includes(expected)
        ? expect.stringMatching(/^(in place|none)$/)
        : expected,
      review: expected,
      output: expect.any(String),
    });

    const found = (verdict: string) =>
      (review?.findings ?? [])
        .filter((one) => one.verdict === verdict)
        .map(({ subject }) => subject)
        .sort();
    if (expected === 'refused') expect(plan.output).toMatch(/condition failed|cannot be destroyed/);
    else
      expect([found('destroy'), found('replace')]).toEqual([planned('delete'), planned('replace')]);
  });
}
