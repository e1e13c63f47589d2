import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../support/scratch';
import { describeWithShared, REPOSITORY, SHARED } from '../support/tools';

function generate(folder: string, schemaFile: string) {
  const script = join(REPOSITORY, 'scripts/dev/generate-ibm-bindings.ts');
  return spawnSync(join(REPOSITORY, 'node_modules/.bin/tsx'), [script, schemaFile], {
    cwd: folder,
    env: { ...process.env, CHECKPOINT_DISABLE: '1' },
    encoding: 'utf8',
  });
}

function contents(folder: string) {
  return Object.fromEntries(
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((path) => statSync(join(folder, path)).isFile())
      .map((path) => [path, readFileSync(join(folder, path), 'utf8')]),
  );
}

describeWithShared('the IBM bindings', () => {
  test('are what the generator makes of the provider schema', () => {
    const folder = scratchFolder();
    expect(generate(folder, join(SHARED, 'reference/ibm-provider-schema.json')).status).toBe(0);
    expect(contents(join(folder, '.gen'))).toEqual(contents(join(REPOSITORY, '.gen')));
  });
});

test('a schema without a type in use is refused, and the old bindings stay', () => {
  const folder = scratchFolder({
    'schema.json': '{"provider_schemas": {"registry.opentofu.org/ibm-cloud/ibm": {}}}',
    '.gen/providers/ibm/old.ts': 'old',
  });
  const { status, stderr } = generate(folder, 'schema.json');
  expect([status, stderr]).toEqual([1, expect.stringMatching(/schema\.json lacks ibm_\w+/)]);
  expect(contents(join(folder, '.gen'))).toEqual({ 'providers/ibm/old.ts': 'old' });
});
