import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  App,
  TerraformDataSource,
  TerraformHclModule,
  TerraformLocal,
  TerraformStack,
} from 'cdktf';
import { Construct } from 'constructs';
import { AwsSharedTags } from '../../constructs/aws/shared-tags';
import { AzureSharedTags } from '../../constructs/azure/shared-tags';
import { TerraformData } from '../../constructs/core/terraform-data';
import { Project, succeeds } from '../support/project';
import { scratchFolder } from '../support/scratch';
import { fileOn, INFRA_ID } from './fixtures';

const azure = { platform: { azure: { region: 'centralus', resourceGroupName: 'rg' } } };
const aws = { platform: { aws: { region: 'us-east-1', subnets: ['subnet-1'] } } };

/** What each block of a plain stack waits for, by its construct path. */
function waitsOf(build: (stack: TerraformStack) => void) {
  const app = new App({ outdir: scratchFolder() });
  build(new TerraformStack(app, 'own'));
  app.synth();
  const waits: Record<string, string[]> = {};
  JSON.parse(readFileSync(join(app.outdir, 'stacks/own/cdk.tf.json'), 'utf8'), (_key, block) => {
    const path = block?.['//']?.metadata?.path;
    const short = (address: string) => address.replace(/^\w+\.|_[0-9A-F]{8}$/g, '');
    if (path) waits[path.replace('own/', '')] = (block.depends_on ?? []).map(short);
    return block;
  });
  return waits;
}

describe('a hook on a stack of your own', () => {
  it('holds back resources and modules, wherever and whenever they are added', () => {
    const waits = waitsOf((stack) => {
      const before = new TerraformData(stack, 'before');
      new AwsSharedTags(stack, 'tags', { infraID: INFRA_ID, installConfig: aws });
      new TerraformData(new Construct(stack, 'nested'), 'after', { dependsOn: [before] });
      new TerraformHclModule(stack, 'module', { source: 'example/vpc/aws' });
      new TerraformDataSource(stack, 'data', { terraformResourceType: 'terraform_remote_state' });
    });
    expect(waits).toMatchObject({
      before: ['tags_tag', 'tags_subnet'],
      'nested/after': ['before', 'tags_tag', 'tags_subnet'],
      module: ['tags_tag', 'tags_subnet'],
      data: [],
    });
  });

  it('lets pass what the infra ID is made from, other hooks, and what `holds` rejects', () => {
    const waits = waitsOf((stack) => {
      const seed = new TerraformData(stack, 'seed');
      const suffix = new TerraformData(stack, 'suffix', { triggers: seed.id });
      const infraID = new TerraformLocal(stack, 'id', `demo-${suffix.id}`).asString;
      const free = new TerraformData(stack, 'free');
      new TerraformData(stack, 'held');
      new AzureSharedTags(stack, 'a', { infraID, installConfig: azure, holds: (e) => e !== free });
      new AzureSharedTags(stack, 'b', { infraID: INFRA_ID, installConfig: azure });
    });
    expect(waits).toMatchObject({ seed: [], suffix: [], 'a/check': [], 'b/check': [] });
    expect(waits).toMatchObject({ free: ['b_tag'], held: ['a_tag', 'b_tag'] });
  });

  it('holds nothing back when nothing is shared', () => {
    const waits = waitsOf((stack) => {
      const installConfig = { platform: { aws: { region: 'us-east-1' } } };
      new AwsSharedTags(stack, 'tags', { infraID: INFRA_ID, installConfig });
      new TerraformData(stack, 'other');
    });
    expect(waits.other).toEqual([]);
  });

  it('refuses the network group as the one to own', () => {
    const platform = { azure: { ...azure.platform.azure, networkResourceGroupName: 'RG' } };
    const props = { infraID: INFRA_ID, installConfig: { platform } };
    expect(() => waitsOf((stack) => new AzureSharedTags(stack, 'tags', props))).toThrow(
      /resourceGroupName: This is also the networkResourceGroupName/,
    );
  });
});

it('loads the AWS bindings only for AWS, and no SDK at synth', async () => {
  const loadedFor = async (cluster: object) => {
    const script = `process.on('exit', () => console.log(Object.keys(require.cache).join(' ')));
      require('./node_modules/openshift-cdktf/bin/load')('main')`;
    const project = new Project({ 'clusters/demo.yaml': cluster });
    const { stdout } = await succeeds(project.run('node', ['-e', script]));
    return [...new Set(stdout.match(/@cdktf\/provider-(aws|azurerm)|@aws-sdk|@azure/g))];
  };
  expect(await loadedFor(fileOn('aws', aws.platform.aws))).toEqual(['@cdktf/provider-aws']);
  expect(await loadedFor(fileOn('azure', azure.platform.azure))).toEqual([]);
});
