import { MAX_FILE_BYTES } from '../../config/source/text-file';
import { Project } from '../support/project';

const filled = (line: (index: number) => string, length = 200_000) =>
  Array.from({ length }, (_, index) => line(index))
    .join('')
    .slice(0, MAX_FILE_BYTES - 100)
    .replace(/[^\n]*$/, '');

const KIND = 'kind: ibm-roks\n';

test.each([
  ['unknown keys', KIND + filled((n) => `unknown_key_${n}: 1\n`, 45_000), /Unknown key/],
  ['anchors and aliases', KIND + filled((n) => `x-${n}: [&a${n} 1, *a${n}]\n`), /aliases expanded/],
  [
    'one long text, many times',
    `x-a: &a ${'a'.repeat(500_000)}\nx-b: [${'*a,'.repeat(50_000)}]`,
    /aliases expanded/,
  ],
  ['brackets', '['.repeat(MAX_FILE_BYTES - 1), /32 levels/],
  ['list items', `[${'1,'.repeat(MAX_FILE_BYTES / 2 - 2)}]`, /100000 values/],
  ['dashes', '- '.repeat(MAX_FILE_BYTES / 2 - 1), /32 levels/],
  ['syntax errors', filled(() => 'key: "a" and b\n'), /Not valid YAML/],
  [
    'empty pools',
    `${KIND}workerPools:\n${filled(() => '- {name: 1, x: 1}\n', 19_000)}`,
    /first 200 are shown/,
  ],
])('a file full of %s is refused within 400 MB of heap', async (_, text, message) => {
  const project = new Project({ 'clusters/a.yaml': text });
  project.env.NODE_OPTIONS = '--max-old-space-size=400';
  expect(await project.command('synth')).toMatchObject({
    code: 1,
    output: expect.stringMatching(message),
  });
});
