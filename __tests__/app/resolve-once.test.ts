import { App } from 'cdktf';
import fc from 'fast-check';
import { join } from 'node:path';
import { loadClusters } from '../../config/cluster-folder';
import { addCluster } from '../../stacks/kinds';
import { resolveBlocksOnce } from '../../stacks/resolve-once';
import { addExampleFiles, HOSTILE, isAccepted, pathsIn, withValue } from '../config/mutations';
import { scratchFolder } from '../support/scratch';
import { clusterFile, examples } from '../support/synth';

const AWKWARD = [undefined, HOSTILE, '${TfToken[TOKEN.1]}', '-1.888154589708815e+289', 0, [], {}];

test.each(examples())('one pass over an edit of %s gives what the two of cdktf do', (path) => {
  const projectDir = scratchFolder();
  addExampleFiles(projectDir);
  const file = clusterFile(path);
  const edits = fc.tuple(fc.constantFrom(...pathsIn(file)), fc.constantFrom(...AWKWARD));
  const edited = fc.sample(edits, { seed: 7, numRuns: 25 }).map((edit) => withValue(file, ...edit));
  for (const one of [file, ...edited]) {
    if (!isAccepted(projectDir, one)) continue;
    const [cluster] = loadClusters({ folder: join(projectDir, 'clusters'), projectDir });
    const stack = addCluster(new App({ outdir: join(projectDir, 'out') }), cluster!);
    const usual = stack.toTerraform();
    resolveBlocksOnce(stack);
    expect(stack.toTerraform()).toStrictEqual(usual);
  }
  expect.hasAssertions();
});
