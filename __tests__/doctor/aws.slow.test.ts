import { fileOn, manyTags } from '../pre-install/fixtures';
import { startAws, type Aws } from '../support/aws';
import { describeWithTools } from '../support/tools';
import { all, doctor, fails } from './run-doctor';

describeWithTools('doctor for pre-install on AWS', () => {
  let aws: Aws;
  beforeAll(async () => (aws = await startAws()));
  afterAll(() => aws.stop());

  test('passes resources that can be tagged, and tags none', async () => {
    const [subnet, role] = [await aws.account().subnet(), await aws.account().role('node')];
    const platform = { subnets: [subnet.name], defaultMachinePlatform: { iamRole: role.name } };
    const { checks } = await doctor(fileOn('aws', platform), aws);
    expect(checks).toEqual(all('ok', 'Terraform', 'AWS credentials', 'Shared resources'));
    expect(aws.writes()).toEqual([]);
    expect(await subnet.tags()).toEqual({});
  });

  test('names a full subnet and a missing role together', async () => {
    const subnet = await aws.account().subnet(manyTags(50));
    const platform = { subnets: [subnet.name], defaultMachinePlatform: { iamRole: 'absent' } };
    const { code, checks } = await doctor(fileOn('aws', platform), aws);
    expect([code, checks['Shared resources']]).toEqual([1, fails('has 50 tags', 'absent')]);
  });

  test('fails without credentials', async () => {
    const { checks } = await doctor(
      fileOn('aws', { subnets: ['subnet-0123456789abcdef0'] }),
      aws.loopback,
    );
    expect(checks).toMatchObject({
      'AWS credentials': fails('Set AWS_PROFILE'),
      'Shared resources': 'skip',
    });
  });

  test('needs no credentials when nothing is shared', async () => {
    expect((await doctor(fileOn('aws'))).checks).toEqual({ Terraform: 'ok' });
  });
});
