import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { App, LocalBackend, TerraformStack } from 'cdktf';
import { AzureSharedTags } from '../../constructs/azure/shared-tags';
import { PROJECT_DIR } from '../../constructs/core/context';
import { TerraformData } from '../../constructs/core/terraform-data';
import { startAzure, type Azure } from '../support/azure';
import { Project, succeeds } from '../support/project';
import { describeWithTools } from '../support/tools';
import { AZURE_KEY, fileOn } from './fixtures';

const BEFORE = { team: 'net' };
const NETWORK = { networkResourceGroupName: 'net', virtualNetwork: 'vnet' };
const SHARED = { ...NETWORK, resourceGroupName: 'demo', baseDomainResourceGroupName: 'dns' };

let azure: Azure;
const tagsOf = (id: string) => azure.get(id)!.tags;

// Each test goes on from the one before.
describeWithTools('shared tags on Azure', () => {
  let project: Project;
  let group: string, vnet: string;
  const write = (platform: object, own = {}) =>
    project.write({ 'clusters/demo.yaml': fileOn('azure', platform, {}, own) });

  beforeAll(async () => {
    azure = await startAzure();
    group = azure.addGroup('demo', { tags: BEFORE });
    vnet = azure.addVnet('net', 'vnet', { tags: BEFORE });
    const other = fileOn('azure', NETWORK, {}, { infraID: 'other-b4c5d' });
    project = new Project({ 'clusters/other.yaml': other }, [azure]);
  });
  beforeEach(() => void (azure.events.length = 0));
  afterAll(() => azure.stop());

  it('makes no request at synth, and only reads at plan', async () => {
    write(SHARED);
    await succeeds(project.command('synth'));
    expect(azure.loopback.requests).toEqual([]);
    expect((await project.plan('demo')).code).toBe(2);
    expect(azure.writes()).toEqual([]);
  });

  it('stays correctable after a failed check, and then removes nothing', async () => {
    azure.addGroup('used', { tags: { openshift_region: 'centralus' } });
    azure.addVnet('used', 'payroll');
    write({ ...SHARED, resourceGroupName: 'used' }, { infraID: 'typo-x7k2p' });
    expect((await project.apply('demo')).output).toContain('(payroll)');
    write({ ...SHARED, resourceGroupName: 'used' });
    expect((await project.plan('demo')).code).toBe(2);
    await succeeds(project.destroy('demo'));
    expect(azure.writes()).toEqual([]);
  });

  it('finishes a half-done deploy, and keeps a tag written meanwhile', async () => {
    write(SHARED);
    const onVnet = { method: 'PATCH', path: /virtualNetworks/ };
    azure.intercept(onVnet, { status: 403 });
    expect((await project.apply('demo')).output).toMatch(
      /virtualNetworks\/vnet.*Grant the permission Microsoft.Resources\/tags\/write/,
    );
    azure.intercept(onVnet, () => azure.addVnet('net', 'vnet', { tags: { ...BEFORE, late: 'y' } }));
    await succeeds(project.apply('demo'));
    expect(tagsOf(vnet)).toEqual({ ...BEFORE, late: 'y', [AZURE_KEY]: 'shared' });
    expect(tagsOf(group)).toEqual({
      ...BEFORE,
      [AZURE_KEY]: 'owned',
      openshift_region: 'centralus',
      openshift_basedomainRG: 'dns',
      openshift_networkRG: 'net',
    });
    expect(await project.freshClone().plan('demo')).toMatchObject({ code: 0, changes: [] });
  });

  it("keeps one cluster's tag when the other is destroyed, with OpenTofu", async () => {
    const before = tagsOf(vnet);
    const clone = project.freshClone();
    clone.env.TERRAFORM_BINARY_NAME = 'tofu';
    await succeeds(clone.apply('other'));
    expect(tagsOf(vnet)).toEqual({ ...before, 'kubernetes.io_cluster.other-b4c5d': 'shared' });
    await succeeds(clone.destroy('other'));
    expect(tagsOf(vnet)).toEqual(before);
  });

  it('puts back a tag that was removed by hand', async () => {
    const before = tagsOf(vnet);
    azure.addVnet('net', 'vnet', { tags: { ...BEFORE, late: 'y' } });
    await succeeds(project.apply('demo'));
    expect(tagsOf(vnet)).toEqual(before);
  });

  it('refuses another platform', async () => {
    project.write({ 'clusters/demo.yaml': fileOn('ibmcloud') });
    expect((await project.plan('demo')).code).toBe(1);
  });

  it('follows edits without untagging a group that stays and holds the cluster', async () => {
    azure.addVnet('demo', 'made-by-the-cluster');
    write({ resourceGroupName: 'DEMO', baseDomainResourceGroupName: 'dns-next' });
    await succeeds(project.apply('demo'));
    expect(tagsOf(vnet)).toEqual({ ...BEFORE, late: 'y' });
    expect(tagsOf(group)).toEqual({
      ...BEFORE,
      [AZURE_KEY]: 'owned',
      openshift_region: 'centralus',
      openshift_basedomainRG: 'dns-next',
    });
    const onGroup = azure.writes().filter(({ path }) => !path.includes('virtualNetworks'));
    expect(onGroup.map(({ body }) => body)).not.toContainEqual({
      operation: 'Delete',
      properties: { tags: expect.objectContaining({ [AZURE_KEY]: 'owned' }) },
    });
  });

  it('untags the last target when it leaves the file', async () => {
    write({});
    await succeeds(project.apply('demo'));
    expect(tagsOf(group)).toEqual(BEFORE);
  });

  it('removes a tag whose step failed after writing it, and passes over a deleted group', async () => {
    const gone = azure.addGroup('gone');
    write({ ...NETWORK, resourceGroupName: 'gone' });
    azure.intercept({ method: 'PATCH', path: /virtualNetworks/, after: true }, { status: 400 });
    expect((await project.apply('demo')).code).toBe(1);
    expect(tagsOf(vnet)).toHaveProperty([AZURE_KEY]);
    azure.remove(gone);
    await succeeds(project.destroy('demo'));
    expect(tagsOf(vnet)).toEqual({ ...BEFORE, late: 'y' });
  });

  it('works on a plain stack whose infra ID is not known until apply, and may change', async () => {
    const id = azure.addGroup('plain', { tags: BEFORE });
    const own = new Project({}, [azure]);
    let [prefix, createBeforeDestroy] = ['first', false];
    own.synth = () => {
      const outdir = join(own.folder, 'cdktf.out');
      mkdirSync(outdir, { recursive: true });
      const app = new App({ outdir, context: { [PROJECT_DIR]: own.folder } });
      const stack = new TerraformStack(app, 'own');
      new LocalBackend(stack, { path: join(own.folder, 'state/own.tfstate') });
      new AzureSharedTags(stack, 'tags', {
        infraID: `${prefix}-${new TerraformData(stack, 'suffix').id}`,
        installConfig: { platform: { azure: { region: 'centralus', resourceGroupName: 'plain' } } },
      });
      new TerraformData(stack, 'machine', { lifecycle: { createBeforeDestroy } });
      app.synth();
    };
    const owners = () => Object.keys(tagsOf(id)!).filter((key) => key.startsWith('kubernetes'));

    azure.intercept({ method: 'PATCH' }, { status: 403 });
    await own.apply('own');
    expect(own.stateText('own')).not.toContain('"machine"');
    await succeeds(own.apply('own'));
    expect(own.stateText('own')).toContain('"machine"');
    expect(owners()).toEqual([expect.stringMatching(/\.first-[\da-f-]{36}$/)]);
    expect((await own.plan('own')).code).toBe(0);

    prefix = 'second';
    await succeeds(own.apply('own'));
    expect(owners()).toEqual([expect.stringContaining('.second-')]);

    // With this, Terraform would replace the cleanup without running it.
    createBeforeDestroy = true;
    await succeeds(own.apply('own'));
    prefix = 'third';
    expect((await own.apply('own')).output).toContain('are tagged for second-');
    await succeeds(own.destroy('own'));
    expect(tagsOf(id)).toEqual(BEFORE);
  });
});
