import { succeeds } from '../support/project';
import { describeWithRelease, withRelease } from '../support/released';
import { describeWithTools } from '../support/tools';
import { example, STACK, startDeployment, type Deployment } from './deployment';

const TAGGED = [
  'ibm_container_vpc_cluster',
  'ibm_resource_instance',
  'ibm_is_vpc',
  'ibm_is_subnet',
  'ibm_is_public_gateway',
];

const file = () => ({
  ...example('new-vpc'),
  resourceGroup: 'Default',
  verifyNetwork: false,
  deletionProtection: false,
  tags: ['env:a', 'Team:Web'],
  accessTags: ['env:test'],
});

/** The live tags of all that the stack created. */
const tagsOf = ({ project, cloud }: Deployment) =>
  project
    .resources(STACK)
    .filter(({ type }) => TAGGED.includes(type))
    .map(({ values }) => cloud.tagsOf(values.crn as string));

function expectEverywhere(d: Deployment, user: string[], access: string[]) {
  const unmarked = (tags: string[]) => tags.filter((tag) => !tag.startsWith('openshift-cdktf:'));
  const found = tagsOf(d).map((tags) => [unmarked(tags.user).sort(), tags.access.toSorted()]);
  expect(found.length).toBeGreaterThanOrEqual(TAGGED.length);
  expect(found).toEqual(found.map(() => [user, access]));
}

function addForeignTags(d: Deployment) {
  for (const { user, access } of tagsOf(d)) {
    user.push('cost:42');
    access.push('team:platform');
  }
}

const requests = ({ ibm }: Deployment) =>
  ibm.loopback.requests.map(({ method, url }) => `${method} ${url.pathname}`);

describeWithTools('tags on a cluster in a VPC of its own', () => {
  let d: Deployment;
  beforeAll(async () => (d = await startDeployment(file())));
  afterAll(() => d.ibm.stop());

  // Each test starts from the cluster that the one above it left.
  it('are on every part after the first deploy, which resets no shared API key', async () => {
    await d.deploy();
    expectEverywhere(d, ['env:a', 'team:web'], ['env:test']);
    expect(requests(d).filter((line) => line.endsWith('/v1/keys'))).toEqual([]);
  });

  it('of others cause no plan, and survive an edit of ours', async () => {
    addForeignTags(d);
    await d.expectEmptyPlan();
    await d.deploy((next) => Object.assign(next, { tags: ['env:b'], accessTags: ['env:prod'] }));
    expectEverywhere(d, ['cost:42', 'env:b'], ['env:prod', 'team:platform']);
    expect(d.cloud.events.filter((event) => event.startsWith('tags.delete'))).toEqual([]);
  });

  it.each(['user', 'access'] as const)('of type %s return when detached by hand', async (type) => {
    for (const tags of tagsOf(d)) tags[type] = tags[type].filter((tag) => !tag.startsWith('env:'));
    await d.deploy();
    expectEverywhere(d, ['cost:42', 'env:b'], ['env:prod', 'team:platform']);
  });

  it("beyond the account's first page stay off the VPC, where they would stop every plan", async () => {
    d.cloud.tagPageSize = d.cloud.accessTags.length;
    d.cloud.accessTags.push('zone:last');
    d.edit((next) => next.accessTags.push('zone:last'));
    expect((await d.apply()).output).toContain('zone:last is not among the first 3');
    await d.deploy((next) => next.accessTags.pop());
    d.cloud.tagPageSize = 100;
  });

  it('fail the deploy when IBM Cloud refuses one', async () => {
    d.edit((next) => next.accessTags.push('env:absent'));
    const { code, output } = await d.apply();
    expect([code, output]).toEqual([1, expect.stringContaining('env:absent')]);
    await d.deploy((next) => next.accessTags.pop());
  });

  it('reach a rebuilt cluster, whereas a new range for a subnet in use is refused', async () => {
    expect(await d.refusal((next) => (next.subnets.main[0].cidr = '10.99.0.0/24'))).toMatch(
      /subnets.main\[us-south-1\].cidr cannot change/,
    );
    const { crn } = d.cloud.cluster();
    await d.deploy((next) => (next.podSubnet = '172.22.0.0/18'));
    expect(d.cloud.cluster().crn).not.toBe(crn);
    expect(d.cloud.tagsOf(d.cloud.cluster().crn)).toEqual({
      user: ['env:b'],
      access: ['env:prod'],
    });
    await d.destroy();
  });
});

describeWithTools('tags that the released code attached', () => {
  describeWithRelease('stay through the upgrade', () => {
    it('beside those of others, and can be removed afterwards', async () => {
      const d = await startDeployment(file());
      try {
        await withRelease(d.project, () => succeeds(d.apply()));
        addForeignTags(d);
        await d.deploy();
        expectEverywhere(d, ['cost:42', 'env:a', 'team:web'], ['env:test', 'team:platform']);
        expect(requests(d)).not.toContain('POST /v3/tags/detach');
        await d.deploy((next) => Object.assign(next, { tags: [], accessTags: [] }));
        expectEverywhere(d, ['cost:42'], ['team:platform']);
      } finally {
        await d.ibm.stop();
      }
    });
  });
});
