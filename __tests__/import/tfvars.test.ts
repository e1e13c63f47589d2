import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { parse } from 'yaml';
import { InputError } from '../../config/problems';
import { nodeAt, valueOf } from '../../config/source/tree';
import { readTfvars } from '../../scripts/import/tfvars';
import { scratchFolder } from '../support/scratch';
import { REPOSITORY } from '../support/tools';
import { importFile, roks } from './importing';

const written = (name: string, content: string | Buffer) =>
  join(scratchFolder({ [name]: content }), name);

test('HCL is read with its comments, heredocs, escapes and lines, also as UTF-16', async () => {
  const text = [
    '\ufeff/* größer */ version = 4.20 // as typed',
    'texts = ["$${a} %%{b} $$", <<-END',
    '    two',
    '    lines',
    '    END',
    ']',
    'map = {',
    '  "a.b/c" : true,',
    '  nothing = null',
    '} # no line end',
  ].join('\r\n');
  const root = await readTfvars(written('a.tfvars', Buffer.from(text, 'utf16le')));
  expect(valueOf(root)).toEqual({
    version: 4.2,
    texts: ['${a} %{b} $$', 'two\nlines\n'],
    map: { 'a.b/c': true, nothing: null },
  });
  expect(nodeAt(root, ['version'])).toMatchObject({ typed: '4.20', line: 1 });
  expect(nodeAt(root, ['map', 'a.b/c'])).toMatchObject({ line: 8 });
});

const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);

test.each([
  ['a.tfvars', 'region = "a"\nibmcloud_api_key = "hush-hush\n', /:2: Not valid HCL/],
  ['a.tfvars', 'region = "a"\nregion = "b"', /:2: Not valid HCL: Attribute redefined/],
  ['a.tfvars', 'region = "a"\nvpc_id = var.id\ntags = ["${x}"]', /:2: vpc_id: [^]*:3: tags\[0\]: /],
  ['a.tfvars', 'module "ocp" {\n  region = "a"\n}', /has blocks/],
  ['a.tfvars', '{"region": "a"}', /must be named \*\.json/],
  ['a.tfvars', `region = ${nested(40)}`, /nested more than 32/],
  ['a.tfvars', `region = ${nested(100_000)}`, /gave up/],
  ['a.tfvars', '#'.repeat(300_000), /at most 256 KiB/],
  ['a.tfvars', 'instance_type = "t3.micro"', /Cannot tell which module/],
  ['a.json', '{\n"region": "a"\n"ibmcloud_api_key": "hush-hush"}', /:\d: Not valid JSON/],
  ['a.json', `{"region": ${nested(100_000)}}`, /32 levels/],
  ['a.json', '["region"]', /Cannot tell which module/],
  [
    'a.json',
    '{"tags": "one",\n"worker_pools": [{"pool_name": "p",\n"minSize": "few"}]}',
    /:1: tags: [^]*:3: worker_pools\[0\].minSize: /,
  ],
])('bad input %# in %s is refused with its place', async (name, content, message) => {
  const error = await importFile(written(name, content)).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain('hush-hush');
});

test.each([
  [roks, 0, /starts with 1 note/],
  [{ ...roks, region: 'eu-de-1' }, 1, /needs these changes[^]*output:7: region: /],
])('the command prints only the file, and says the rest aside: %#', (variables, code, aside) => {
  const file = written('a.tfvars.json', JSON.stringify(variables));
  const program = join(REPOSITORY, 'bin/openshift-cdktf.js');
  const { status, stdout, stderr } = spawnSync('node', [program, 'import', file], {
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([code, expect.stringMatching(aside)]);
  expect(parse(stdout)).toMatchObject({ kind: 'ibm-roks', region: variables.region });
});
