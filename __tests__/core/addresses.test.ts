import { App, TerraformOutput } from 'cdktf';
import { Construct } from 'constructs';
import { TerraformData } from '../../constructs/core/terraform-data';
import { ClusterStack } from '../../stacks/cluster-stack';
import { scratchFolder } from '../support/scratch';

function synth(build: (stack: ClusterStack) => void) {
  const app = new App({ outdir: scratchFolder() });
  build(new ClusterStack(app, 'one'));
  app.synth();
}

test('two paths that would give one address throw', () => {
  expect(() =>
    synth((stack) => {
      new TerraformData(new Construct(stack, 'a'), 'b');
      new TerraformData(stack, 'a_b');
    }),
  ).toThrow('one/a/b and one/a_b would both be terraform_data.a_b. Rename one.');
});

test('so does an output that takes the name of another', () => {
  expect(() =>
    synth((stack) => {
      new TerraformOutput(stack, 'ours', { value: 1 }).overrideLogicalId('url');
      new TerraformOutput(stack, 'url', { value: 2 });
    }),
  ).toThrow('would both be output.url');
});

test('any construct ID gives a valid address', () => {
  synth((stack) => {
    expect(new TerraformData(new Construct(stack, '1.st one'), 'é-x').address).toBe(
      'terraform_data._1_st_one_é-x',
    );
  });
});
