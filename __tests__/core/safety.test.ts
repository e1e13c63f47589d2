import { App, TerraformOutput } from 'cdktf';
import fc from 'fast-check';
import { join } from 'node:path';
import { fieldValues, type FieldTable } from '../../config/fields';
import { Guard } from '../../constructs/core/guard';
import { literal } from '../../constructs/core/literal';
import { PROJECT_DIR } from '../../constructs/core/context';
import { StateOwner } from '../../constructs/core/state-owner';
import { TerraformData } from '../../constructs/core/terraform-data';
import { ClusterStack } from '../../stacks/cluster-stack';
import { Project, succeeds } from '../support/project';
import { describeWithTools } from '../support/tools';

function define(project: Project, id: string, build: (stack: ClusterStack) => void) {
  project.synth = () => {
    const outdir = join(project.folder, 'cdktf.out');
    const app = new App({ outdir, context: { [PROJECT_DIR]: project.folder } });
    build(new ClusterStack(app, id, { type: 'local', path: 'state/one.tfstate' }));
    app.synth();
  };
}

function cluster(stack: ClusterStack, fails = false) {
  const resource = new TerraformData(stack, 'cluster');
  resource.addOverride('provisioner', [{ 'local-exec': { command: fails ? 'false' : 'true' } }]);
  return resource;
}

describeWithTools('literal', () => {
  test('any text comes out of Terraform as it went in', async () => {
    const pieces = [
      '$',
      '%',
      '{',
      '}',
      '${',
      '%{',
      '"',
      '\\',
      '\n',
      '~',
      'a',
      'é',
      '//',
      '#{',
      '&{',
      'TfToken[TOKEN.1]',
      '-1.8881545897087626e+289',
    ];
    const text = fc
      .array(fc.constantFrom(...pieces), { maxLength: 6 })
      .map((parts) => parts.join(''));
    const texts = [...fc.sample(text, { seed: 1, numRuns: 3000 }), '${TfToken[TOKEN.0]}'];
    const value = { texts, keys: Object.fromEntries(texts.filter(Boolean).map((key) => [key, 1])) };
    const project = new Project({});
    define(project, 'one', (stack) => {
      const data = new TerraformData(stack, 'text', { input: literal(value) });
      new TerraformOutput(stack, 'out', { value: data.interpolationForAttribute('output') });
    });
    await succeeds(project.apply('one'));
    expect(project.outputs('one').out).toEqual(value);
  });
});

describeWithTools('Guard', () => {
  const table: FieldTable = {
    size: { change: 'in-place' },
    vpc: { change: 'replacing', remedy: 'Keep the VPC.' },
    kms: { change: 'one-way', remedy: 'Keep KMS.' },
    'pools[].flavor': { change: 'frozen', remedy: 'Add a pool.' },
  };
  const first = { size: 1, vpc: 'a', pools: [{ name: 'p', flavor: '${small}' }] };
  const project = new Project({});
  const set = (config: object, { fails = false, deletionProtection = true } = {}) =>
    define(project, 'one', (stack) => {
      const fields = fieldValues(table, { ...first, ...config });
      new Guard(stack, 'guard', { fields, deletionProtection, after: [cluster(stack, fails)] });
    });

  test('a failed first deploy stays correctable', async () => {
    set({ vpc: 'wrong' }, { fails: true });
    expect((await project.apply('one')).code).toBe(1);
    set({});
    await succeeds(project.apply('one'));
    await succeeds(project.plan('one'));
  });

  test('a frozen field is refused with its name, both values and the remedy', async () => {
    set({ pools: [{ name: 'p', flavor: 'big' }] });
    expect(await project.plan('one')).toMatchObject({
      code: 1,
      output: expect.stringContaining(
        'pools[p].flavor cannot change from "${small}" to "big". Add a pool.',
      ),
    });
  });

  test('a replacing field is refused only under deletion protection', async () => {
    set({ vpc: 'b' });
    expect((await project.plan('one')).output).toContain('deletionProtection: false');
    set({ vpc: 'b' }, { deletionProtection: false });
    expect((await project.plan('one')).code).toBe(2);
  });

  test('a one-way field can be set and edited but not removed', async () => {
    set({ kms: { key: 1 } });
    await succeeds(project.apply('one'));
    set({ kms: { key: 2 }, size: 2 });
    await succeeds(project.plan('one'));
    set({});
    expect((await project.plan('one')).output).toContain('kms cannot change from set to unset');
  });

  test('a refused edit does not stand in the way of a destroy', async () => {
    set({ vpc: 'b' });
    await succeeds(project.destroy('one'));
    expect(project.resources('one')).toEqual([]);
  });
});

describeWithTools('StateOwner', () => {
  const project = new Project({});
  const set = (id: string, name: string, fails = false) =>
    define(project, id, (stack) => {
      new StateOwner(stack, 'owner', {
        kind: 'test',
        cluster: name,
        after: [cluster(stack, fails)],
      });
    });
  const refusal = { code: 1, output: expect.stringContaining('belongs to another cluster') };

  test('a half-built state is refused to a copy, but its own stack may correct the name', async () => {
    set('one', 'typo', true);
    await project.apply('one');
    set('copy', 'other');
    expect(await project.plan('copy')).toMatchObject(refusal);
    set('one', 'demo');
    await succeeds(project.apply('one'));
  });

  test.each(['copy', 'one'])(
    'stack %s can neither deploy nor destroy another cluster',
    async (id) => {
      set(id, 'other');
      expect(await project.apply(id)).toMatchObject(refusal);
      expect(await project.destroy(id)).toMatchObject(refusal);
      expect(project.resources('one')).toHaveLength(3);
    },
  );

  test('a renamed file keeps its cluster', async () => {
    set('renamed', 'demo');
    expect((await project.plan('renamed')).output).toContain('state rm terraform_data.owner_stack');
    await succeeds(project.terraform('renamed', 'state', 'rm', 'terraform_data.owner_stack'));
    await succeeds(project.apply('renamed'));
    set('again', 'demo');
    await succeeds(project.plan('again'));
    await succeeds(project.destroy('renamed'));
  });
});
