import { azureTargets, type AzureSharing } from '../../config/shared-tags/azure';
import { CLOUDS, STACK_HUB, startAzure, type Azure } from '../support/azure';
import { Project, succeeds } from '../support/project';
import { AZURE_KEY, INFRA_ID, manyTags, runStep } from './fixtures';

const OTHER_KEY = 'kubernetes.io_cluster.other-b4c5d';
const OWNED = { [AZURE_KEY]: 'owned', openshift_region: 'centralus' };

describe('the Azure tag steps', () => {
  let azure: Azure;
  let project: Project;
  beforeAll(async () => {
    azure = await startAzure();
    project = new Project({}, [azure]);
  });
  beforeEach(() => {
    azure.events.length = 0;
    azure.cloud = 'AzurePublicCloud';
  });
  afterAll(() => azure.stop());

  function step(name: string, ...platforms: Partial<AzureSharing>[]) {
    const armEndpoint = azure.cloud === 'AzureStackCloud' ? STACK_HUB.armEndpoint : undefined;
    const access = { cloudName: azure.cloud, armEndpoint };
    const region = CLOUDS[azure.cloud].regions[0]!;
    const targets = platforms.flatMap((one) => azureTargets({ region, ...one }, INFRA_ID));
    return runStep(project, `azure/${name}`, { access, targets, target: targets[0] });
  }
  const group = (resourceGroupName: string) => ({ resourceGroupName });
  const vnet = (virtualNetwork: string) => ({ networkResourceGroupName: 'net', virtualNetwork });
  const tagsOf = (id: string) => azure.get(id)!.tags;

  it("name every obstacle at once, accept this cluster's earlier run, and write nothing", async () => {
    azure.addGroup('far', { location: 'westeurope' });
    azure.addGroup('full', { tags: manyTags(49) });
    azure.addGroup('taken', { tags: { [OTHER_KEY]: 'owned' } });
    azure.addGroup('moved', { tags: { OPENSHIFT_REGION: 'eastus' } });
    azure.addGroup('stale', { tags: { openshift_networkRG: 'old' } });
    // The stranger lies beyond the first page.
    for (let index = 0; index < 12; index++) {
      azure.addVnet('used', `a${index}`, { tags: { [AZURE_KEY]: 'owned' } });
    }
    azure.addVnet('used', 'payroll');
    azure.addGroup('again', { tags: { ...OWNED, ...manyTags(48) } });
    azure.addVnet('again', `${INFRA_ID}-vnet`);
    azure.addVnet('net', 'theirs', { tags: { [OTHER_KEY]: 'owned' } });
    azure.addVnet('net', 'fine', { tags: { [OTHER_KEY]: 'shared' } });

    const groups = ['absent', 'far', 'full', 'taken', 'moved', 'stale', 'used', 'again'];
    const { code, output } = await step(
      'check-tags',
      ...groups.map(group),
      ...['absent', 'theirs', 'fine'].map(vnet),
    );
    expect(code).toBe(1);
    expect(output.split(' - The ').slice(1)).toEqual(
      [
        'resourceGroups/absent does not exist',
        '/far lies in westeurope',
        '/full has 49 tags and needs 2 more',
        `/taken has ${OTHER_KEY}=owned`,
        '/moved already has OPENSHIFT_REGION=eastus',
        '/stale has openshift_networkRG=old',
        "/used holds resources that are not this cluster's (payroll)",
        'virtualNetworks/absent does not exist',
        `/theirs has ${OTHER_KEY}=owned`,
      ].map((part) => expect.stringContaining(part)),
    );
    expect(azure.writes()).toEqual([]);
  });

  it("say how a running cluster's group gets back a tag that was stripped", async () => {
    const id = azure.addGroup('stripped');
    azure.addVnet('stripped', 'ours', { tags: { [AZURE_KEY]: 'owned' } });
    azure.addVnet('stripped', 'made-by-an-operator');
    const { output } = await step('tag', group('stripped'));
    expect(output).toContain(`give the group the tag ${AZURE_KEY}=owned`);

    azure.addGroup('stripped', { tags: { [AZURE_KEY]: 'owned' } });
    await succeeds(step('tag', group('stripped')));
    expect(tagsOf(id)).toEqual(OWNED);
  });

  it('outlast throttling, a lost connection and a busy network', async () => {
    const id = azure.addVnet('net', 'busy');
    azure.intercept({ service: 'arm', method: 'GET' }, 'drop');
    azure.intercept({ method: 'PATCH', times: 3 }, { status: 429, retryAfter: 0 });
    azure.intercept({ method: 'PATCH' }, { status: 409, code: 'AnotherOperationInProgress' });
    await succeeds(step('tag', vnet('busy')));
    expect(tagsOf(id)).toEqual({ [AZURE_KEY]: 'shared' });
  });

  it('give up on throttling that stays', async () => {
    azure.addGroup('throttled');
    const fault = azure.intercept({ method: 'PATCH', times: 99 }, { status: 429, retryAfter: 0 });
    expect((await step('tag', group('throttled'))).output).toMatch(/throttled.*TooManyRequests/);
    fault.remove();
    expect(fault.hits).toBe(6);
  });

  it('give way to a cluster that claims the group at the same moment', async () => {
    const id = azure.addGroup('contested');
    const theirs = { [OTHER_KEY]: 'owned', openshift_region: 'centralus' };
    azure.intercept({ method: 'PATCH' }, () => azure.addGroup('contested', { tags: theirs }));
    expect((await step('tag', group('contested'))).output).toContain('at the same time');
    await succeeds(step('untag', group('contested')));
    expect(tagsOf(id)).toEqual(theirs);
  });

  it('leave a value that someone has changed', async () => {
    const id = azure.addGroup('edited', { tags: { ...OWNED, openshift_region: 'theirs' } });
    await succeeds(step('untag', group('edited')));
    expect(tagsOf(id)).toEqual({ openshift_region: 'theirs' });
  });

  it('do not take an unknown subscription for a target that is gone', async () => {
    azure.intercept({ service: 'arm' }, { status: 404, code: 'SubscriptionNotFound' });
    expect((await step('untag', group('any'))).code).toBe(1);
  });

  it.each(['AzureUSGovernmentCloud', 'AzureChinaCloud'] as const)(
    'sign in and tag a network at the hosts of %s',
    async (cloud) => {
      azure.cloud = cloud;
      const id = azure.addVnet('net', cloud);
      await succeeds(step('tag', vnet(cloud)));
      expect(tagsOf(id)).toEqual({ [AZURE_KEY]: 'shared' });
      const hosts = azure.events.map(({ host }) => host);
      expect(hosts).toContain(CLOUDS[cloud].arm);
      expect(hosts.filter((host) => host.endsWith('.com'))).toEqual([]);
    },
  );

  it.each(['entra', 'adfs'] as const)('keep other tags on Stack Hub with %s', async (login) => {
    Object.assign(azure, { cloud: 'AzureStackCloud', stackHubLogin: login });
    const id = azure.addGroup(login, { tags: { team: 'net' } });
    await succeeds(step('tag', group(login)));
    expect(tagsOf(id)).toMatchObject({ team: 'net', [AZURE_KEY]: 'owned' });
    await succeeds(step('untag', group(login)));
    expect(tagsOf(id)).toEqual({ team: 'net' });
  });
});
