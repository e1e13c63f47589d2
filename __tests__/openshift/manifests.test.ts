import { parse } from 'yaml';
import { InstallFolder } from '../../scripts/openshift/folder';
import { Manifests } from '../../scripts/openshift/manifests';
import { fromYaml, toYaml } from '../../scripts/openshift/yaml';
import { scratchFolder } from '../support/scratch';

const object = (name: string) => `apiVersion: v1\nkind: Namespace\nmetadata: { name: ${name} }\n`;

/** Each file's object, read by a parser that refuses a second document. */
function afterAdding(files: Record<string, string>) {
  const folder = new InstallFolder(
    scratchFolder({ 'manifests/a-3.yaml': object('kept'), 'openshift/own.yaml': object('old') }),
  );
  new Manifests(folder).add(files);
  const { 'manifests/a-3.yaml': kept, ...others } = Object.fromEntries(
    folder.manifests().map((file) => [file, parse(folder.read(file)).metadata.name]),
  );
  expect(kept).toBe('kept');
  return others;
}

describe("a user's manifests", () => {
  test('get a file for each document, under names that are free', () => {
    const files = { 'a.yaml': ['x', 'y', 'z'].map(object).join('---\n'), 'a-2.yaml': object('w') };
    expect(afterAdding(files)).toEqual({
      'manifests/a.yaml': 'x',
      'manifests/a-2.yaml': 'w',
      'manifests/a-4.yaml': 'y',
      'manifests/a-5.yaml': 'z',
      'openshift/own.yaml': 'old',
    });
  });

  test.each([
    `# A licence\n---\n${object('x')}`,
    `---\n${object('x')}---\n# nothing\n--- # more\n`,
    `%YAML 1.1\n---\n${object('x')}...\n`,
    `--- { apiVersion: v1, kind: Namespace, metadata: { name: x } }\n`,
    `${object('x')}data: |\n  ---\n  text\n`,
    `${object('x')}---\nnull\n--- ~\n`,
  ])('leave no empty file: %j', (text) => {
    expect(afterAdding({ 'own.yaml': text, 'notes.yaml': '# to do\n', 'none.yml': '' })).toEqual({
      'openshift/own.yaml': 'x',
    });
  });
});

test.each(['0X1F', '0o14', '0b1', '1_000', '1e3', 'on', 'N', '12:30', '2027-01-01', '<<'])(
  '%s is quoted, as a key and as a value',
  (text) => expect(toYaml({ [text]: text })).toBe(`"${text}": "${text}"\n`),
);

test('what the installer leaves bare is text, but for its own numbers and switches', () => {
  expect(fromYaml('[1e999, 0xFFFFFFFFFFFFFFFFFF, 128, true, null]')).toEqual([
    '1e999',
    '0xFFFFFFFFFFFFFFFFFF',
    128,
    true,
    null,
  ]);
});
