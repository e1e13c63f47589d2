import { startAws, type Aws, type Existing } from '../support/aws';
import { Project, succeeds } from '../support/project';
import { describeWithTools } from '../support/tools';
import { AWS_KEY, fileOn } from './fixtures';

const DNS_ACCOUNT = '210987654321';
const OTHER_KEY = 'kubernetes.io/cluster/other-b4c5d';
const BEFORE = { team: 'net' };
const OURS = { ...BEFORE, [AWS_KEY]: 'shared' };

// Each test goes on from the one before, since the provider is slow to start.
describeWithTools('two clusters that share resources on AWS', () => {
  let aws: Aws;
  let project: Project;
  let subnet: Existing, edge: Existing, zone: Existing, role: Existing, profile: Existing;

  const zoneOf = (role: string) => ({
    hostedZone: zone.name,
    hostedZoneRole: `arn:aws:iam::${DNS_ACCOUNT}:role/${role}`,
  });
  const write = (platform: object, pools: object = {}, own = {}) =>
    project.write({ 'clusters/demo.yaml': fileOn('aws', platform, pools, own) });
  const worker = (block: object) => ({ compute: [{ name: 'worker', platform: { aws: block } }] });
  const actions = () => aws.writes().map(({ action }) => action);

  beforeAll(async () => {
    aws = await startAws();
    const account = aws.account();
    [subnet, edge] = [await account.subnet(BEFORE), await account.subnet(BEFORE)];
    zone = await aws.account('us-east-1', DNS_ACCOUNT).zone(BEFORE);
    role = await account.role('existing-role', BEFORE);
    profile = await account.profile('existing-profile', BEFORE);
    const other = fileOn('aws', { subnets: [subnet.name] }, worker({ iamRole: role.name }), {
      infraID: 'other-b4c5d',
    });
    project = new Project({ 'clusters/other.yaml': other }, [aws]);
  });
  beforeEach(() => aws.reset());
  afterAll(() => aws.stop());

  it('makes no request at synth, nor at deploy when nothing is shared', async () => {
    write({});
    await succeeds(project.command('synth'));
    await succeeds(project.apply('demo'));
    expect([...aws.loopback.requests, ...aws.loopback.refused]).toEqual([]);
    expect(JSON.parse(project.outputs('demo').metadata as string).aws.region).toBe('us-east-1');
  });

  it('writes nothing while one target fails its check', async () => {
    await edge.tag({ [AWS_KEY]: 'owned' });
    write({ subnets: [subnet.name, edge.name] }, worker({ iamRole: role.name }));
    expect((await project.apply('demo')).output).toContain(`${edge.name} already has`);
    await succeeds(project.destroy('demo'));
    expect(aws.writes()).toEqual([]);
    edge = await aws.account().subnet(BEFORE);
  });

  it('finishes a half-done deploy, and keeps a tag written meanwhile', async () => {
    write(
      {
        subnets: [subnet.name, edge.name],
        defaultMachinePlatform: { iamProfile: profile.name },
        ...zoneOf('dns'),
      },
      worker({ iamRole: role.name }),
    );
    aws.intercept('TagRole', { status: 403, code: 'AccessDenied' });
    expect((await project.apply('demo')).output).toMatch(/existing-role.*permission iam:TagRole/);
    expect(await role.tags()).toEqual(BEFORE);

    aws.intercept('TagRole', () => role.tag({ late: 'yes' }));
    await succeeds(project.cdktf('deploy', 'demo', '--auto-approve'));
    for (const target of [subnet, edge, zone, profile]) expect(await target.tags()).toEqual(OURS);
    expect(await role.tags()).toEqual({ ...OURS, late: 'yes' });
    const assumed = aws.events.filter(({ accessKey }) => accessKey !== 'test');
    expect([...new Set(assumed.map(({ host }) => host))]).toEqual(['route53.amazonaws.com']);
  });

  it('then plans nothing, on another machine too', async () => {
    expect(await project.freshClone().plan('demo')).toMatchObject({ code: 0, changes: [] });
  });

  it('puts back a tag that was removed by hand', async () => {
    await role.untag!(AWS_KEY);
    const { changes } = await project.plan('demo');
    expect(changes.map(({ address }) => address)).toEqual([
      'terraform_data.shared_tags_tag["role existing-role"]',
    ]);
    await succeeds(project.terraform('demo', 'apply', '-input=false', 'plan'));
    expect(await role.tags()).toEqual({ ...OURS, late: 'yes' });
  });

  it('is not destroyed from another account', async () => {
    const before = project.stateText('demo');
    aws.signInTo(DNS_ACCOUNT);
    expect(await project.destroy('demo')).toMatchObject({
      code: 1,
      output: expect.stringContaining(`these credentials reach the AWS account ${DNS_ACCOUNT}`),
    });
    expect(project.stateText('demo')).toBe(before);
  });

  it('neither overwrites nor removes a value that someone has changed since', async () => {
    await subnet.tag({ [AWS_KEY]: 'owned' });
    expect((await project.apply('demo')).output).toContain(`${subnet.name} now has`);
    expect((await project.destroy('demo')).output).toContain(`cluster's tag on ${subnet.name}`);
    write(
      {
        subnets: [edge.name],
        defaultMachinePlatform: { iamProfile: profile.name },
        ...zoneOf('dns'),
      },
      worker({ iamRole: role.name }),
    );
    expect((await project.apply('demo')).output).toContain('which this cluster did not write');
    expect(aws.writes()).toEqual([]);
    await subnet.tag({ [AWS_KEY]: 'shared' });
  });

  it('untags only what is dropped when the list, its form, the role and endpoints change', async () => {
    write(
      {
        vpc: { subnets: [{ id: subnet.name }] },
        serviceEndpoints: ['ec2', 'iam'].map((name) => ({
          name,
          url: `https://${name}.endpoints.example.com`,
        })),
        ...zoneOf('dns-next'),
        hostedZone: `/hostedzone/${zone.name}`,
      },
      { controlPlane: { platform: { aws: { iamRole: role.name } } } },
    );
    await succeeds(project.apply('demo'));
    expect(actions().sort()).toEqual(['DeleteTags', 'UntagInstanceProfile']);
    expect([await edge.tags(), await profile.tags()]).toEqual([BEFORE, BEFORE]);
    expect(aws.writes().find(({ action }) => action === 'DeleteTags')).toMatchObject({
      host: 'ec2.endpoints.example.com',
      body: expect.stringMatching(/Tag.1.Value=shared/),
    });
  });

  it('refuses another infra ID or region', async () => {
    write({ region: 'us-west-2' }, {}, { infraID: 'demo-z9z9z' });
    const { code, output } = await project.plan('demo');
    expect(code).toBe(1);
    expect(output).toMatch(/infraID cannot change|belongs to another cluster/);
    write({ region: 'us-west-2' });
    expect((await project.plan('demo')).output).toContain('aws.region cannot change');
  });

  it("keeps one cluster's tags when the other is destroyed", async () => {
    await succeeds(project.apply('other'));
    expect(await subnet.tags()).toEqual({ ...OURS, [OTHER_KEY]: 'shared' });
    expect(await role.tags()).toHaveProperty([OTHER_KEY]);
    await succeeds(project.destroy('other'));
    expect(await subnet.tags()).toEqual(OURS);
    expect(await role.tags()).toEqual({ ...OURS, late: 'yes' });
  });

  it('untags the last targets when they leave the file', async () => {
    write({});
    await succeeds(project.apply('demo'));
    expect([await subnet.tags(), await zone.tags()]).toEqual([BEFORE, BEFORE]);
    expect(await role.tags()).toEqual({ ...BEFORE, late: 'yes' });
  });

  it('leaves a changed tag to its owner, if the message is followed', async () => {
    const taken = await aws.account().subnet(BEFORE);
    write({ subnets: [taken.name] });
    await succeeds(project.apply('demo'));
    await taken.tag({ [AWS_KEY]: 'owned' });
    const { output } = await project.destroy('demo');
    expect(output).toContain('take the subnet out of the file');

    write({});
    const blocks = /terraform state rm of ([\w.]+)\[.*? and ([\w.]+)\[/.exec(output)!.slice(1);
    const addresses = blocks.map((block) => `${block}["${taken.name}"]`);
    await succeeds(project.terraform('demo', 'state', 'rm', ...addresses));
    await succeeds(project.apply('demo'));
    expect(await taken.tags()).toEqual({ ...BEFORE, [AWS_KEY]: 'owned' });
  });

  it('destroys a stack whose targets are gone', async () => {
    write({ subnets: [edge.name], ...zoneOf('dns') }, worker({ iamProfile: profile.name }));
    await succeeds(project.apply('demo'));
    for (const target of [edge, zone, profile]) await target.remove();
    await succeeds(project.destroy('demo'));
    expect(project.resources('demo')).toEqual([]);
    expect(aws.loopback.refused).toEqual([]);
  });
});
