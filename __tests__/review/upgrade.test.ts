import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { compare } from '../../scripts/review/compare';
import { readOutput } from '../../scripts/review/side-sources';
import { describeWithRelease, releasedCheckout, releasedFile } from '../support/released';
import { scratchFolder } from '../support/scratch';
import { edited, type ClusterFile } from '../support/synth';
import { sideOf } from './reviewing';

function releasedSideOf(file: ClusterFile) {
  const cwd = scratchFolder({ 'clusters/demo.yaml': file });
  execFileSync('node', [join(releasedCheckout(), 'bin/app.js')], { cwd });
  return { stacks: readOutput(join(cwd, 'cdktf.out')), notes: [] };
}

describeWithRelease('the review of an upgrade from the released code', () => {
  test.each([
    'clusters/azure-upi.yaml',
    'clusters/ibm-roks.yaml',
    'examples/azure-private.yaml',
    'examples/azure-dual-stack.yaml',
    'examples/pre-install-aws.yaml',
  ])('shows no harm and no edited field for %s', (path) => {
    const file = releasedFile(path);
    expect(compare(releasedSideOf(file), sideOf({ demo: file })).stacks).toMatchObject([
      { verdict: 'in place', findings: [], fields: [] },
    ]);
  });

  test('still shows what an edit in the same change does', () => {
    const file = releasedFile('clusters/azure-upi.yaml');
    const renamed = edited(file, (one) => (one.installConfig.metadata.name = 'other'));
    const [stack] = compare(releasedSideOf(file), sideOf({ demo: renamed })).stacks;
    expect(stack).toMatchObject({
      verdict: 'refused',
      fields: [{ name: 'installConfig.metadata.name', before: 'demo', after: 'other' }],
    });
  });
});
