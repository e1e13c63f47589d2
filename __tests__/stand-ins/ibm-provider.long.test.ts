import { GROUP_ID, startIbm, SUBNETS, VPC_ID, type Ibm } from '../support/ibm';
import { plainStack } from '../support/ibm/plain-stack';
import { succeeds, type Project } from '../support/project';
import { describeWithTools } from '../support/tools';

const zones = SUBNETS.slice(0, 2).map(({ id, zone }) => ({ name: zone, subnet_id: id }));
const taints = [{ key: 'batch', value: 'yes', effect: 'NoSchedule' }];
const clusterId = '${ibm_container_vpc_cluster.main.id}';
const workers = { vpc_id: VPC_ID, flavor: 'bx2.4x16', worker_count: 1, zones };

type Edits = Partial<Record<'cluster' | 'first' | 'batch' | 'addons', object>>;

function resources({ cluster, first, batch, addons }: Edits = {}) {
  return {
    ibm_container_vpc_cluster: {
      main: {
        ...workers,
        name: 'demo',
        kube_version: '4.19_openshift',
        resource_group_id: GROUP_ID,
        kms_config: { instance_id: 'kms', crk_id: 'key' },
        ...cluster,
      },
    },
    ibm_container_vpc_worker_pool: {
      first: {
        ...workers,
        cluster: clusterId,
        worker_pool_name: 'default',
        import_on_create: true,
        ...first,
      },
      batch: {
        ...workers,
        cluster: clusterId,
        worker_pool_name: 'batch',
        labels: { team: 'data' },
        taints,
        ...batch,
      },
    },
    ibm_container_addons: {
      listed: {
        cluster: clusterId,
        manage_all_addons: false,
        addons: [{ name: 'debug-tool', version: '2.0.0' }],
        ...addons,
      },
    },
  };
}

describeWithTools.each(['terraform', 'tofu'])('the provider under %s', (binary) => {
  let ibm: Ibm;
  let project: Project;
  let stack: ReturnType<typeof plainStack>;
  beforeAll(async () => {
    ibm = await startIbm();
    stack = plainStack(ibm, binary);
    project = stack.project;
  });
  afterAll(() => ibm.stop());

  const planned = (edits?: Edits) => stack.planned(resources(edits));
  const applied = (edits?: Edits) => stack.applied(resources(edits));
  const once = binary === 'terraform' ? test : () => undefined;

  test('a create that times out leaves a tainted cluster without its KMS', async () => {
    ibm.cloud.timeOut('cluster.wait');
    expect((await applied()).output).toContain('timeout while waiting');
    expect(ibm.cloud.cluster()).toMatchObject({ state: 'deploying' });
    expect(ibm.cloud.cluster().kms).toBeUndefined();
    expect(await planned()).toContain('replace main');
  });

  test('a deploy reaches the cloud, and the next plan is empty', async () => {
    await succeeds(applied());
    expect(ibm.cloud.cluster()).toMatchObject({ version: '4.19.20', kms: { keyId: 'key' } });
    expect(ibm.cloud.pool('batch').taints).toEqual({ batch: 'yes:NoSchedule' });
    expect(await planned()).toEqual([]);
  });

  once('edits that the provider ignores give an empty plan', async () => {
    ibm.cloud.pool('batch').autoscaled = true;
    const edits = {
      cluster: { flavor: 'bx2.8x32', worker_count: 3, kube_version: '4.19.99_openshift' },
      batch: { taints: [], labels: null, worker_count: 4, entitlement: 'cloud_pak' },
      addons: { addons: [{ name: 'debug-tool', version: '2.0.0', parameters_json: '{"a":"b"}' }] },
    };
    expect(await planned(edits)).toEqual([]);
    ibm.cloud.pool('batch').autoscaled = false;
  });

  once('edits that the provider only pretends to make come back', async () => {
    const edits = {
      cluster: { disable_public_service_endpoint: true, kms_config: [] },
      first: { flavor: 'bx2.8x32', orphan_on_delete: true },
    };
    await succeeds(applied({ first: { orphan_on_delete: true } }));
    await succeeds(applied(edits));
    expect(ibm.cloud.events).toEqual([]);
    expect(await planned(edits)).toEqual(['replace first', 'update main']);
  });

  once('an add-on without a version never settles', async () => {
    expect(await planned({ addons: { addons: [{ name: 'debug-tool' }] } })).toContain(
      'update listed',
    );
  });

  once('a version without a dot crashes the plan', async () => {
    expect(await planned({ cluster: { kube_version: 'latest' } })).toMatch(
      /crashed|Request cancelled|did not respond/,
    );
  });

  once('an upgrade replaces workers in turn, and an empty map clears labels', async () => {
    await succeeds(
      applied({
        cluster: { kube_version: '4.20_openshift', update_all_workers: true },
        batch: { labels: {} },
      }),
    );
    const verbs = ibm.cloud.events.map((event) => event.split(' ')[0]);
    expect(verbs.filter((verb) => !/kms|wait/.test(verb!))).toEqual([
      'cluster.upgrade',
      ...Array(4).fill('worker.replace'),
      'pool.labels',
    ]);
    expect(ibm.cloud.pool('batch').labels).toEqual({});
  });

  test('the last pool cannot be deleted before its cluster, only orphaned', async () => {
    expect((await project.destroy('s')).output).toContain('E1437');
    const last = ibm.cloud.cluster().pools[0]!.name === 'default' ? 'first' : 'batch';
    await succeeds(project.terraform('s', 'state', 'rm', `ibm_container_vpc_worker_pool.${last}`));
    await succeeds(project.destroy('s'));
    expect(ibm.cloud.leftovers()).toEqual([]);
  });
});
