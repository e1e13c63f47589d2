import { awsAccess, awsTargets, type AwsSharing } from '../../config/shared-tags/aws';
import { startAws, type Aws } from '../support/aws';
import { Project, succeeds } from '../support/project';
import { describeWithTools } from '../support/tools';
import { AWS_KEY, INFRA_ID, manyTags, runStep } from './fixtures';

describeWithTools('the AWS tag steps', () => {
  let aws: Aws;
  let project: Project;
  beforeAll(async () => {
    aws = await startAws();
    project = new Project({}, [aws]);
  });
  beforeEach(() => aws.reset());
  afterAll(() => aws.stop());

  function stepsFor(platform: Partial<AwsSharing['platform']['aws']>, ...pools: object[]) {
    const config = {
      platform: { aws: { region: 'us-east-1', ...platform } },
      compute: pools.map((block) => ({ platform: { aws: block } })),
    };
    const [access, targets] = [awsAccess(config), awsTargets(config, INFRA_ID)];
    return (name: string) =>
      runStep(project, `aws/${name}`, { access, targets, target: targets.at(-1) });
  }

  it('name every obstacle at once, and write nothing', async () => {
    const account = aws.account();
    const full = await account.subnet(manyTags(50));
    const fullButTagged = await account.subnet({ ...manyTags(49), [AWS_KEY]: 'shared' });
    const taken = await account.subnet({ 'kubernetes.io/cluster/other': 'owned' });
    const shared = await account.subnet({ 'kubernetes.io/cluster/other': 'shared' });
    const zone = await account.zone({ [AWS_KEY]: 'owned' });
    await account.role('shouting', { [AWS_KEY.toUpperCase()]: 'owned' });
    const doomed = await account.profile(`${INFRA_ID}-worker-profile`);
    const subnets = [full, fullButTagged, taken, shared].map(({ name }) => name);

    const { code, output } = await stepsFor(
      { subnets: [...subnets, 'subnet-0'], hostedZone: `/hostedzone/${zone.name}` },
      { iamRole: 'shouting' },
      { iamProfile: 'absent' },
      { iamProfile: doomed.name },
    )('check-tags');
    expect(code).toBe(1);
    expect(output.split(' - The ').slice(1).sort()).toEqual(
      [
        `hosted zone ${zone.name} already has ${AWS_KEY}=owned`,
        'instance profile absent does not exist',
        `instance profile ${doomed.name} has a name that openshift-install destroy`,
        'role shouting already has KUBERNETES.IO',
        'subnet subnet-0 does not exist',
        `subnet ${full.name} has 50 tags and needs 1 more`,
        `subnet ${taken.name} has kubernetes.io/cluster/other=owned`,
      ]
        .sort()
        .map((start) => expect.stringContaining(start)),
    );
    expect(aws.events.filter(({ body }) => body.includes(full.name))).toHaveLength(1);
    expect(aws.writes()).toEqual([]);
  });

  it('name the resource and the missing permission', async () => {
    const subnet = await aws.account().subnet();
    aws.intercept('CreateTags', { status: 403, code: 'UnauthorizedOperation' });
    aws.intercept('GetRole', { status: 403, code: 'AccessDenied' });
    aws.intercept('AssumeRole', { status: 403, code: 'AccessDenied' });
    const hostedZoneRole = 'arn:aws:iam::210987654321:role/dns';
    const { output } = await stepsFor(
      { subnets: [subnet.name], hostedZone: 'Z1', hostedZoneRole },
      { iamRole: 'locked' },
    )('check-tags');
    expect(output).toMatch(new RegExp(`${subnet.name}: [^-]*Grant the permission ec2:CreateTags`));
    expect(output).toMatch(/role locked: [^-]*Grant the permission iam:GetRole/);
    expect(output).toMatch(/role\/dns: [^-]*Grant the permission sts:AssumeRole/);
  });

  it("do not find another account's zone without the role", async () => {
    const { name } = await aws.account('us-east-1', '210987654321').zone();
    const { output } = await stepsFor({ hostedZone: name })('tag');
    expect(output).toContain(`The hosted zone ${name} does not exist`);
  });

  it('outlast throttling and a concurrent change', async () => {
    const role = await aws.account().role('busy');
    aws.intercept('GetRole', { status: 400, code: 'Throttling' }, 2);
    aws.intercept('TagRole', { status: 409, code: 'ConcurrentModification' });
    await succeeds(stepsFor({}, { iamRole: 'busy' })('tag'));
    expect(await role.tags()).toEqual({ [AWS_KEY]: 'shared' });
  });

  it('give up on a fault that stays', async () => {
    aws.intercept('GetRole', { status: 500, code: 'ServiceFailure' }, Infinity);
    const { output } = await stepsFor({}, { iamRole: 'down' })('tag');
    expect(output).toMatch(/iam:GetRole failed for the role down: ServiceFailure/);
    expect(aws.events).toHaveLength(8);
  });

  it('neither overwrite nor remove a value that was set after the check', async () => {
    const role = await aws.account().role('claimed', { [AWS_KEY]: 'owned' });
    const step = stepsFor({}, { iamRole: 'claimed' });
    expect((await step('tag')).code).toBe(1);
    await succeeds(step('untag'));
    expect(await role.tags()).toEqual({ [AWS_KEY]: 'owned' });
  });

  const serviceEndpoints = ['ec2', 'iam', 'route53', 'sts'].map((name) => ({
    name,
    url: `${name}.endpoints.example.com`,
  }));
  it.each([
    [
      { region: 'us-gov-east-1' },
      'ec2.us-gov-east-1.amazonaws.com us-gov-east-1',
      'iam.us-gov.amazonaws.com us-gov-west-1',
      'route53.us-gov.amazonaws.com us-gov-west-1',
    ],
    [
      { region: 'cn-north-1' },
      'ec2.cn-north-1.amazonaws.com.cn cn-north-1',
      'iam.cn-north-1.amazonaws.com.cn cn-north-1',
      'route53.amazonaws.com.cn cn-northwest-1',
    ],
    [
      { region: 'eu-west-1', serviceEndpoints, hostedZoneRole: 'arn:aws:iam::123456789012:role/a' },
      'ec2.endpoints.example.com eu-west-1',
      'iam.endpoints.example.com us-east-1',
      'route53.endpoints.example.com us-east-1',
      'sts.endpoints.example.com eu-west-1',
    ],
  ])('use the hosts and signing regions of case %#', async (platform, ...expected) => {
    const account = aws.account(platform.region);
    const [subnet, zone] = [await account.subnet(), await account.zone()];
    await account.role(platform.region);
    const shared = { ...platform, subnets: [subnet.name], hostedZone: zone.name };
    await succeeds(stepsFor(shared, { iamRole: platform.region })('check-tags'));
    const used = new Set(aws.events.map(({ host, signedFor }) => `${host} ${signedFor}`));
    expect([...used].sort()).toEqual(expected);
  });
});
