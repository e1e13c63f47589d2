import { addPool } from '../support/ibm/cloud/pools';
import {
  API_KEY,
  CONFIG_MAP,
  GROUP_ID,
  POOL,
  runningCluster,
  startIbm,
  SUBNETS,
  VPC_ID,
  type Ibm,
} from '../support/ibm';
import { Project, succeeds } from '../support/project';
import { runStep } from '../support/steps';
import { describeWithTools } from '../support/tools';

const ACCOUNT = { region: 'us-south', resourceGroupId: GROUP_ID };

/** Runs a step as Terraform does, for the account's cluster if it has one. */
function step(ibm: Ibm, name: string, input: object = {}, env: object = {}) {
  const project = new Project({}, [ibm]);
  const target = {
    ...ACCOUNT,
    clusterId: ibm.cloud.clusters[0]?.id ?? 'none',
    endpointType: 'default',
    timeouts: { workers: '1s', checks: '1s' },
  };
  Object.assign(project.env, env);
  return runStep(project, `ibm/${name}`, { ...target, ...input });
}

async function failure(running: ReturnType<typeof step>) {
  const { code, output } = await running;
  expect({ code, output }).toMatchObject({ code: 1 });
  expect(output).not.toMatch(new RegExp(`${API_KEY}|Warning| at .*\\.ts:\\d`));
  return output;
}

const inAccount = (work: (ibm: Ibm) => Promise<void>) => async () => {
  const ibm = await startIbm();
  await work(ibm).finally(() => ibm.stop());
};

const onCluster = (work: (ibm: Ibm) => Promise<void>) =>
  inAccount(async (ibm) => {
    await runningCluster(ibm.cloud);
    await work(ibm);
  });

function addRetiredPool({ cloud }: Ibm) {
  const labels = { 'openshift-cdktf/pool': 'old' };
  cloud
    .cluster()
    .pools.push({ ...structuredClone(cloud.pool('default')), id: 'old', name: 'old', labels });
}

// Several of these mostly pause, so they run side by side.
describeWithTools('requests', () => {
  const REPLACE = 'POST /v2/vpc/replaceWorker';
  const sent = ({ loopback }: Ibm, path: string) =>
    loopback.requests.filter(({ url }) => url.pathname.endsWith(path));
  const replace = (ibm: Ibm) => {
    ibm.cloud.pool('default').workers[0]!.version = '4.19.20';
    return step(ibm, 'replace-workers', { pools: ['default'] });
  };

  it.concurrent(
    'a read is sent again, in the form that IBM Cloud expects, also on private hosts',
    onCluster(async (ibm) => {
      ibm.cloud.drop('GET /v2/getCluster', 2);
      await succeeds(
        step(ibm, 'check-network', { pools: ['default'] }, { IC_VISIBILITY: 'private' }),
      );
      const urls = sent(ibm, '/v2/getCluster').map(({ url }) => url);
      expect(urls.map((url) => url.searchParams.has('v1-compatible'))).toEqual([true, true, true]);
      expect(urls[0]!.hostname).toBe('private.us-south.containers.cloud.ibm.com');
    }),
  );

  it.concurrent(
    'a worker is replaced once although the reply is lost',
    onCluster(async (ibm) => {
      ibm.cloud.loseReply(REPLACE);
      await succeeds(replace(ibm));
      expect(sent(ibm, '/replaceWorker')).toHaveLength(1);
    }),
  );

  it.concurrent(
    'a replacement that failed with a 500 is not sent again, unlike a throttled one',
    onCluster(async (ibm) => {
      ibm.cloud.fail(REPLACE, { status: 500 });
      expect(await failure(replace(ibm))).toContain('to start replacing');
      expect(sent(ibm, '/replaceWorker')).toHaveLength(1);
      ibm.cloud.fail(REPLACE, { status: 429 });
      await succeeds(replace(ibm));
      expect(sent(ibm, '/replaceWorker')).toHaveLength(3);
    }),
  );

  it.concurrent(
    'a worker that an earlier deploy began to replace is waited for',
    onCluster(async (ibm) => {
      const { workers } = ibm.cloud.pool('default');
      workers.push({ ...workers[0]!, id: 'successor' });
      Object.assign(workers[0]!, { state: 'deleting' });
      expect(await failure(replace(ibm))).toContain('the old worker is deleting');
      expect(sent(ibm, '/replaceWorker')).toEqual([]);
    }),
  );

  it.concurrent(
    'names the call that keeps getting no reply (landing zone report 893)',
    onCluster(async (ibm) => {
      ibm.cloud.drop('GET /v2/vpc/getWorkerPools', Infinity);
      expect(await failure(step(ibm, 'set-taints', { pools: [] }))).toContain(
        'GET https://containers.cloud.ibm.com/global/v2/vpc/getWorkerPools got no reply',
      );
    }),
  );

  it.concurrent(
    'asks for a missing API key',
    inAccount(async (ibm) => {
      expect(await failure(step(ibm, 'set-taints', { pools: [] }, { IC_API_KEY: '' }))).toContain(
        'Set IC_API_KEY',
      );
    }),
  );
});

describeWithTools('steps on the containers API', () => {
  it.concurrent(
    'the upgrade check refuses to leave workers two versions behind',
    onCluster(async (ibm) => {
      ibm.cloud.pool('default').workers[0]!.version = '4.19.20';
      expect(
        await failure(step(ibm, 'check-upgrade', { clusterName: 'demo', version: '4.21' })),
      ).toContain('First deploy 4.20 with updateWorkers: true');
      ibm.cloud.cluster().version = '4.22.1';
      for (const worker of ibm.cloud.pool('default').workers) worker.version = '4.21.3';
      expect(
        await failure(step(ibm, 'check-upgrade', { clusterName: 'demo', version: '5.0' })),
      ).toContain('First deploy 4.22');
    }),
  );

  it.concurrent(
    'an add-on in critical health fails the deploy',
    onCluster(async (ibm) => {
      ibm.cloud.cluster().addons['vpc-block-csi-driver']!.health = 'critical';
      expect(
        await failure(
          step(ibm, 'settle-addons', {
            listed: ['vpc-block-csi-driver'],
            direct: [],
            removeUnlisted: false,
            keepStorage: false,
          }),
        ),
      ).toContain('vpc-block-csi-driver is critical');
    }),
  );

  it.concurrent(
    'an old pool stays while a remaining worker is unwell',
    onCluster(async (ibm) => {
      const kept = ibm.cloud.pool('default');
      addRetiredPool(ibm);
      kept.workers[0]!.pendingPolls = Infinity;
      expect(
        await failure(step(ibm, 'settle-pools', { pools: [{ name: 'default', size: 1 }] })),
      ).toContain('1 of 2 are ready in default');
      expect(ibm.cloud.cluster().pools).toHaveLength(2);
    }),
  );

  it.concurrent(
    'no worker goes while Data Foundation is installed',
    onCluster(async (ibm) => {
      ibm.cloud.cluster().addons['openshift-data-foundation'] = {
        version: '4.20.0',
        health: 'normal',
        options: {},
      };
      ibm.cloud.pool('default').workers[0]!.version = '4.19.20';
      addRetiredPool(ibm);
      const seen = ibm.cloud.events.length;
      expect(await failure(step(ibm, 'replace-workers', { pools: ['default'] }))).toContain(
        'could lose its data',
      );
      expect(await failure(step(ibm, 'settle-pools', { pools: [{ name: 'default' }] }))).toContain(
        'The pool old holds Data Foundation storage',
      );
      expect(ibm.cloud.events.slice(seen)).toEqual([]);
    }),
  );

  it.concurrent(
    'a key authorization is shared, and goes only if a deploy made it and no cluster uses it',
    onCluster(async (ibm) => {
      const policies = () => ibm.cloud.all('ibm_iam_authorization_policy');
      const input = {
        source: 'server-protect',
        service: 'kms',
        instanceId: 'keys',
        roles: ['Reader'],
      };
      const revoke = () => succeeds(step(ibm, 'revoke-authorization', input));
      await Promise.all([1, 2].map(() => succeeds(step(ibm, 'grant-authorization', input))));
      ibm.cloud.pool('default').bootKey = { instanceId: 'keys', keyId: 'one' };
      await revoke();
      delete ibm.cloud.pool('default').bootKey;
      const { description } = policies()[0]!;
      policies()[0]!.description = 'Made by hand';
      await revoke();
      expect(policies()).toMatchObject([{ roles: ['Reader'] }]);
      policies()[0]!.description = description;
      ibm.cloud.keyInstances = ['keys'];
      const kms = { instanceId: 'keys', keyId: 'one', privateEndpoint: true };
      ibm.cloud.unseenClusters = [
        { crn: ibm.cloud.crn('containers-kubernetes', 'eu-de', 'x'), kms },
      ];
      expect((await revoke()).output).toContain('uses a key');
      ibm.cloud.unseenClusters = [];
      await revoke();
      expect(policies()).toEqual([]);
    }),
  );

  it.concurrent(
    'a destroy leaves a group on a gateway that another cluster shares, and an edit does not',
    onCluster(async (ibm) => {
      const attachments = () => ibm.cloud.all('ibm_is_security_group_target');
      const input = { vpcId: VPC_ID, target: 'apiGateway', securityGroup: 'own' };
      await runningCluster(ibm.cloud, { name: 'other' });
      await succeeds(step(ibm, 'attach-security-group', input));
      await succeeds(step(ibm, 'detach-security-group', { ...input, listed: ['apiGateway own'] }));
      expect(attachments()).toHaveLength(1);
      await succeeds(step(ibm, 'detach-security-group', { ...input, listed: [] }));
      expect(attachments()).toEqual([]);
    }),
  );

  it.concurrent(
    'a pool with uneven zones is not waited for, and is evened out once it is released',
    onCluster(async (ibm) => {
      const uneven = Object.assign(ibm.cloud.pool('default'), {
        autoscaled: true,
        workersPerZone: 2,
      });
      uneven.workers.push({ ...uneven.workers[0]!, id: 'third', version: '4.19.20' });
      await succeeds(step(ibm, 'replace-workers', { pools: ['default'] }));
      expect(ibm.cloud.events.at(-1)).toBe('worker.replace default third');
      uneven.autoscaled = false;
      await succeeds(step(ibm, 'settle-pools', { pools: [{ name: 'default', size: 2 }] }));
      expect(uneven.workers).toHaveLength(4);
    }),
  );
});

describeWithTools('inside an OVN cluster, on a real kube-apiserver', () => {
  let ibm: Ibm;
  const check = () => step(ibm, 'check-network', { pools: ['default'] });

  beforeAll(async () => {
    ibm = await startIbm({ kubeApiserver: true });
    await runningCluster(ibm.cloud, { networkPlugin: 'OVNKubernetes' });
  });
  afterEach(() => {
    ibm.cloud.clearFaults();
    ibm.cloud.hasNetworkPods = true;
  });
  afterAll(() => ibm.stop());

  it('the network check fails when it finds no pods', async () => {
    ibm.cloud.hasNetworkPods = false;
    expect(await failure(check())).toContain('no ovnkube-node-* pods in openshift-ovn-kubernetes');
  });

  it('the network check fails when it cannot log in', async () => {
    ibm.cloud.fail('kube.login', { status: 401, times: Infinity });
    expect(await failure(check())).toContain('Cannot log in');
  });

  it('the network check names a worker that the master cannot reach', async () => {
    ibm.cloud.fail('kubelet.logs', { times: Infinity });
    expect(await failure(check())).toMatch(/node-\w+ is out of reach/);
  });

  it('the network check passes once the tunnel is up', async () => {
    ibm.cloud.fail('kubelet.logs', { times: 2 });
    const timeouts = { workers: '1m', checks: '1m' };
    const { output } = await succeeds(step(ibm, 'check-network', { pools: ['default'], timeouts }));
    expect(output).toContain('The master reaches every worker');
  });

  it('a retired pool is drained within its disruption budgets before it goes', async () => {
    const { cloud, masters } = ibm;
    const labels = { 'openshift-cdktf/pool': 'old' };
    const old = addPool(cloud, cloud.cluster(), { ...POOL, name: 'old', labels });
    cloud.settlePool(old);
    const nodeName = `node-${old.workers[0]!.id.slice(-8)}`;
    const pods = '/api/v1/namespaces/default/pods';
    const budgets = '/apis/policy/v1/namespaces/default/poddisruptionbudgets';
    const metadata = { name: 'shop', labels: { app: 'shop' } };
    const containers = [{ name: 'shop', image: 'shop' }];
    await masters.send('POST', pods, {
      metadata,
      spec: { nodeName, containers, terminationGracePeriodSeconds: 0 },
    });
    await masters.send('PATCH', `${pods}/shop/status`, {
      status: { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] },
    });
    await masters.send('POST', budgets, {
      metadata,
      spec: { minAvailable: 1, selector: { matchLabels: metadata.labels } },
    });
    const allow = (disruptionsAllowed: number) =>
      masters.send('PATCH', `${budgets}/shop/status`, {
        status: { observedGeneration: 1, disruptionsAllowed },
      });
    const settle = (workers: string) =>
      step(ibm, 'settle-pools', {
        pools: [{ name: 'default' }],
        timeouts: { workers, checks: '1s' },
      });

    await allow(0);
    expect(await failure(settle('1s'))).toContain('budget of default/shop allows no eviction');
    expect(cloud.cluster().pools).toContain(old);
    expect((await masters.get(`/api/v1/nodes/${nodeName}`)).spec.unschedulable).toBeUndefined();

    await allow(1);
    const start = cloud.events.length;
    await succeeds(settle('1m'));
    expect(cloud.events.slice(start)).toEqual([
      ...old.workers.map(({ id }) => `kube.patch /api/v1/nodes/node-${id.slice(-8)}`).sort(),
      `kube.post ${pods}/shop/eviction`,
      'pool.delete old',
    ]);
  });

  it('a pool that shrinks and loses a zone drains the very workers that go, the sick first', async () => {
    const { cloud, masters } = ibm;
    const zones = Object.fromEntries(SUBNETS.map(({ zone, id }) => [zone, id]));
    const web = addPool(cloud, cloud.cluster(), { ...POOL, name: 'web', zones, workersPerZone: 2 });
    cloud.settlePool(web);
    const [sick, kept, alsoKept, young, ...stranded] = web.workers;
    sick!.pendingPolls = Infinity;
    const nodeOf = ({ id }: { id: string }) => `/api/v1/nodes/node-${id.slice(-8)}`;
    const pools = [{ name: 'web', size: 1, zones: Object.keys(zones).slice(0, 2) }];
    const settle = () =>
      step(ibm, 'settle-pools', { pools, timeouts: { workers: '1m', checks: '1s' } });

    cloud.fail('pool.removeZone', { status: 400 });
    await failure(settle());
    expect((await masters.get(nodeOf(young!))).spec.unschedulable).toBeUndefined();

    const start = cloud.events.length;
    await succeeds(settle());
    expect(cloud.events.slice(start)).toEqual([
      ...[sick!, young!, ...stranded].map((worker) => `kube.patch ${nodeOf(worker)}`),
      'pool.removeZone web us-south-3',
      ...[sick!, young!].map(({ id }) => `worker.remove web ${id}`),
      'pool.resize web 1',
    ]);
    expect(web.workers).toEqual([kept, alsoKept]);
    cloud.cluster().pools = cloud.cluster().pools.filter((pool) => pool !== web);
  });

  it('a restart of the autoscaler deletes its pod, and no other', async () => {
    const pods = '/api/v1/namespaces/kube-system/pods';
    const names = ['ibm-iks-cluster-autoscaler-857c4-gwvc6', 'ibm-keepalived'];
    const spec = { containers: [{ name: 'main', image: 'main' }] };
    for (const name of names) await ibm.masters.send('POST', pods, { metadata: { name }, spec });
    await succeeds(step(ibm, 'restart-autoscaler'));
    expect((await ibm.masters.get(pods)).items).toMatchObject([{ metadata: { name: names[1] } }]);
  });

  it("the autoscaler loses a removed tuning key, and keeps a hand-made pool's entry", async () => {
    ibm.cloud.cluster().addons['cluster-autoscaler'] = {
      version: '1.2.4',
      health: 'normal',
      options: {},
    };
    const pools = [{ name: 'web', minSize: 0, maxSize: 3 }];
    await succeeds(step(ibm, 'configure-autoscaler', { pools, settings: { logLevel: 'debug' } }));
    expect((await ibm.masters.get(CONFIG_MAP)).data.logLevel).toBe('debug');

    await succeeds(step(ibm, 'configure-autoscaler', { pools, settings: {} }));
    const { data } = await ibm.masters.get(CONFIG_MAP);
    expect(Object.keys(data)).toEqual(['expander', 'scanInterval', 'workerPoolsConfig.json']);
    expect(JSON.parse(data['workerPoolsConfig.json'])).toMatchObject([
      { name: 'web', enabled: true },
      { name: 'default', enabled: false },
    ]);
  });
});
