import fc from 'fast-check';
import { scratchFolder } from '../support/scratch';
import { clusterFile, examples, readStack, synthFolder } from '../support/synth';
import { addExampleFiles, HOSTILE, isAccepted, pathsIn, valueAt, withValue } from './mutations';

const ODD: unknown[] = [
  undefined,
  null,
  '',
  ' ',
  HOSTILE,
  'constructor',
  'x'.repeat(300),
  '0.0.0.0/0',
  '::/0',
  0,
  -1,
  1.5,
  1e9,
  true,
  [],
  [[]],
  [null],
  {},
  { constructor: 'a' },
];

test.each(examples())(
  'any edit of %s is refused clearly, or synthesizes with its text escaped',
  (path) => {
    const folder = scratchFolder();
    addExampleFiles(folder);
    const file = clusterFile(path);
    const paths = pathsIn(file);
    const value = fc.oneof(
      { weight: 3, arbitrary: fc.constantFrom(...ODD) },
      { weight: 1, arbitrary: fc.constantFrom(...paths).map((other) => valueAt(file, other)) },
    );
    const property = fc.property(fc.constantFrom(...paths), value, (where, odd) => {
      if (!isAccepted(folder, withValue(file, where, odd))) return;
      synthFolder(folder);
      expect(JSON.stringify(readStack(folder, 'test'))).not.toMatch(
        /[^$]\$\{boom|[^%]%\{if\}|\[object Object|\bundefined\b/,
      );
    });
    fc.assert(property, { seed: 4, numRuns: Number(process.env.PROPERTY_RUNS ?? 40) });
  },
);
