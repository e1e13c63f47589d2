import { parse } from 'yaml';
import { CLUSTER_AUTOSCALER } from '../../scripts/clouds/azure/pools/autoscalers';
import { MACHINE_AUTOSCALERS, type MachineSet } from '../../scripts/clouds/azure/pools/objects';
import {
  MONITORING_CONFIG,
  ON_INFRA,
  REGISTRY_CONFIG,
} from '../../scripts/openshift/infra-workloads';
import { NODES, refOf } from '../../scripts/openshift/objects';
import { DEFAULT_ROUTER } from '../../scripts/openshift/router';
import type { Azure } from '../support/azure';
import { startOpenShift, type OpenShift } from '../support/openshift';
import { exhaustedBudget } from '../support/openshift/budget';
import { machineApiOf } from '../support/openshift/controllers/machines';
import { describeWithShared, describeWithTools } from '../support/tools';
import { subscription, type ClusterFile } from './cluster';
import { ID, poolsPart, recordedCase, Workers } from './running-pools';

const [SMALL, LARGE, OTHER] = ['Standard_D4s_v5', 'Standard_D8s_v5', 'Standard_E4s_v5'];
const COMPUTE = 'installConfig.compute[worker]';
const WORKERS = { 'worker-1': 1, 'worker-2': 1, 'worker-3': 1 };

describeWithTools('the pools of a running cluster', () => {
  describeWithShared("that began with the real installer's MachineSets", () => {
    let azure: Azure, openshift: OpenShift, workers: Workers, base: ClusterFile;
    let events: string[];

    function part(change: (file: ClusterFile) => unknown = () => undefined) {
      const file = structuredClone(base);
      change(file);
      return poolsPart(openshift, azure, file);
    }
    const withPools = (...workerPools: object[]) =>
      part((file) => (file.workerPools = workerPools));
    const app = (settings: object = {}) => ({
      name: 'app',
      type: SMALL,
      replicas: 2,
      zones: ['1', '2'],
      ...settings,
    });
    const fieldsOf = async ({ differences }: ReturnType<typeof part>) =>
      (await differences()).map(({ field }) => field);

    /** The plan names the fields, and after the deploy nothing. */
    async function deploy(pools: ReturnType<typeof part>, ...fields: string[]) {
      if (fields.length > 0) expect(await fieldsOf(pools)).toEqual(fields);
      events.length = openshift.writes.length = 0;
      await pools.apply();
      expect(await pools.differences()).toEqual([]);
    }

    async function expectRefusal(pools: ReturnType<typeof part>, reason: string) {
      openshift.writes.length = 0;
      expect((await pools.differences()).map(({ refusal }) => refusal).join()).toContain(reason);
      await expect(pools.apply()).rejects.toThrow(reason);
      expect(openshift.writes).toEqual([]);
    }

    const podOn = (nodeName: string, name: string, labels: object) => ({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name, namespace: 'shop', labels: labels as Record<string, string> },
      spec: { nodeName, containers: [{ name: 'main', image: 'main' }] },
      status: { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] },
    });

    beforeAll(async () => {
      const recorded = recordedCase('public-default');
      [azure, openshift] = await Promise.all([subscription(), startOpenShift()]);
      base = recorded.file;
      base.installConfig.compute = [{ name: 'worker', replicas: 3, platform: { azure: {} } }];
      workers = new Workers(openshift);
      ({ events } = machineApiOf(openshift));
      await openshift.seed(recorded.sets);
      await openshift.settle();
    });
    beforeEach(() => {
      jest.spyOn(console, 'log').mockImplementation(() => undefined);
    });
    afterAll(() => openshift.stop());

    test('equal the file, and keep the default size that they got', async () => {
      expect(await part().differences()).toEqual([]);
      expect(await workers.sizes('worker')).toEqual(Array(3).fill('Standard_D4s_v3'));
    });

    test('a pool with a MachineSet in extraManifests is left alone, and its edits are refused', async () => {
      const file = { ...structuredClone(base), extraManifests: 'more' };
      file.installConfig.compute[0].replicas = 6;
      const others = { 'clusters/more/set.yaml': recordedCase('public-default').sets[0]! };
      const { differences } = poolsPart(openshift, azure, file, others);
      expect(await differences()).toEqual([]);
      expect(await differences([`${COMPUTE}.replicas`, 'sshKey'])).toMatchObject([
        { field: `${COMPUTE}.replicas`, refusal: expect.stringContaining('would have no effect') },
      ]);
    });

    test('a pool comes, grows, changes zones and goes without a write to another', async () => {
      const onlyApp = () =>
        expect(openshift.writes.filter((write) => /-worker-/.test(write))).toEqual([]);
      await deploy(withPools(app({ replicas: 3 })), 'workerPools[app]');
      expect(await workers.counts()).toEqual({ ...WORKERS, 'app-1': 2, 'app-2': 1 });
      expect(events).toHaveLength(3);
      onlyApp();

      await deploy(withPools(app({ replicas: 3, zones: ['3', '2'] })), 'workerPools[app].zones');
      expect(await workers.counts()).toEqual({ ...WORKERS, 'app-2': 1, 'app-3': 2 });
      expect(events.map((event) => event.split(' ')[0])).toEqual([
        'ready',
        'ready',
        'drain',
        'drain',
      ]);

      await deploy(part(), 'workerPools[app]');
      expect([await workers.counts(), await workers.nodes('app')]).toEqual([WORKERS, []]);
      onlyApp();
    });

    test("labels and taints reach running nodes and leave them, and others' stay", async () => {
      const taints = (value: string) => [{ key: 'only', value, effect: 'NoSchedule' }];
      await deploy(
        withPools(app({ replicas: 1, labels: { team: 'a', old: 'x' }, taints: taints('a') })),
      );
      const [node] = await workers.nodes('app');
      const theirs = { key: 'theirs', effect: 'PreferNoSchedule' };
      const byHand = {
        metadata: { labels: { theirs: 'x' } },
        spec: { taints: [theirs, ...taints('a')] },
      };
      await openshift.admin.patch(refOf(node!), byHand);
      const seen = async () => {
        await openshift.settle();
        const [{ metadata, spec }] = (await workers.nodes('app')) as [NonNullable<typeof node>];
        const labels = Object.entries(metadata.labels!).filter(([key]) => !key.includes('/'));
        return [metadata.name, Object.fromEntries(labels), spec?.taints];
      };

      const edited = withPools(app({ replicas: 1, labels: { team: 'b' }, taints: taints('b') }));
      await deploy(edited, 'workerPools[app].labels', 'workerPools[app].taints');
      expect(await seen()).toEqual([
        node!.metadata.name,
        { team: 'b', theirs: 'x' },
        [theirs, ...taints('b')],
      ]);

      // The first attempt ends after the machine has lost them, and before the node has.
      const bare = withPools(app({ replicas: 1 }));
      const fault = openshift.intercept(
        ({ method, path }) => method === 'PATCH' && path.includes('/nodes/'),
        403,
      );
      await expect(bare.apply()).rejects.toThrow('403');
      fault.remove();
      await deploy(bare, 'workerPools[app].labels', 'workerPools[app].taints');
      expect(await seen()).toEqual([node!.metadata.name, { theirs: 'x' }, [theirs]]);
    });

    test('each new machine is a ready node before an old one is drained', async () => {
      await deploy(withPools(app()));
      const resized = withPools(app({ type: LARGE, diskSizeGB: 256, spot: true }));
      await deploy(
        resized,
        ...['type', 'diskSizeGB', 'spot'].map((key) => `workerPools[app].${key}`),
      );
      expect(events.map((event) => workers.short(event).slice(0, -6))).toEqual([
        'ready app-1',
        'drain app-1',
        'ready app-2',
        'drain app-2',
      ]);
      expect(
        (await workers.machines('app')).map(({ spec }) => spec.providerSpec.value),
      ).toMatchObject(
        Array(2).fill({ vmSize: LARGE, osDisk: { diskSizeGB: 256 }, spotVMOptions: {} }),
      );
    });

    test('a machine that fails costs no node, and the edit can be taken back or finished', async () => {
      const settings = { diskSizeGB: 256, spot: true };
      const before = await workers.nodes('app');
      const { refusedSizes } = machineApiOf(openshift);
      refusedSizes.add(OTHER);
      const resized = withPools(app({ ...settings, type: OTHER }));
      await expect(resized.apply()).rejects.toThrow('SkuNotAvailable');
      await deploy(withPools(app({ ...settings, type: LARGE })));
      expect([events, await workers.nodes('app')]).toEqual([[], before]);

      await expect(resized.apply()).rejects.toThrow('SkuNotAvailable');
      refusedSizes.clear();
      await deploy(resized, 'workerPools[app].type', 'workerPools[app] machines');
      expect(await workers.sizes('app')).toEqual([OTHER, OTHER]);
    });

    test('a machine that is called failed stays for as long as it has a node', async () => {
      const [machine] = await workers.machines('app');
      const status = { phase: 'Failed', errorMessage: "can't find created instance" };
      const settings = { diskSizeGB: 256, spot: true, type: OTHER };
      await openshift.admin.patch(refOf(machine!), { status }, 'status');
      expect(await withPools(app(settings)).differences()).toEqual([]);
      await deploy(withPools(app({ ...settings, labels: { team: 'a' } })));
      expect(events).toEqual([]);

      // The cloud controller removes the node of a VM that is gone.
      await openshift.admin.remove({ ...NODES, name: machine!.metadata.name });
      await deploy(
        withPools(app({ ...settings, labels: { team: 'a' } })),
        'workerPools[app] machines',
      );
      expect(await workers.nodes('app')).toHaveLength(2);
    });

    test('a budget holds up the roll, which says so and touches no other node', async () => {
      const [first, second] = (await workers.nodes('app')).map(({ metadata }) => metadata.name);
      const budget = exhaustedBudget('db');
      await openshift.seed([budget, podOn(first!, 'db-0', { app: 'db' })]);
      const blocked = new Promise<string>((resolve) =>
        jest
          .spyOn(console, 'log')
          .mockImplementation((line) => /budget/.test(line) && resolve(line)),
      );
      const deploying = deploy(withPools(app()));
      expect(await Promise.race([blocked, deploying])).toContain('db-0');
      expect(events).not.toContain(`drain ${second}`);
      await openshift.admin.remove(refOf(budget));
      await deploying;
      expect(await workers.sizes('app')).toEqual([SMALL, SMALL]);
    });

    test('a pool moves to another subnet that exists, and back, one machine at a time', async () => {
      const subnets = {
        cp: '10.0.0.0/24',
        [`${ID}-worker-subnet`]: '10.0.1.0/24',
        db: '10.0.2.0/24',
      };
      azure.addVnet('network-rg', 'shared', { subnets });
      const inSubnet = (subnet?: string) =>
        part((file) => {
          file.workerPools = [app({ subnet })];
          Object.assign(file.installConfig.platform.azure, {
            networkResourceGroupName: 'network-rg',
            virtualNetwork: 'shared',
            controlPlaneSubnet: 'cp',
            computeSubnet: `${ID}-worker-subnet`,
          });
        });
      await expect(inSubnet('typo').apply()).rejects.toThrow('has no subnet typo');
      for (const subnet of ['db', undefined]) {
        await deploy(inSubnet(subnet), 'workerPools[app].subnet');
        expect(events.map((event) => event.split(' ')[0]).join()).toBe('ready,drain,ready,drain');
        expect(
          (await workers.machines('app')).map(({ spec }) => spec.providerSpec.value.subnet),
        ).toEqual(Array(2).fill(subnet ?? `${ID}-worker-subnet`));
      }
    });

    test('autoscaling leaves the live count alone, also at 0, and can be switched off', async () => {
      const scaled = (min: number, max: number) => withPools(app({ autoscaling: { min, max } }));
      const scale = (name: string, replicas: number) =>
        openshift.admin.patch(workers.set(name), { spec: { replicas } });
      await deploy(scaled(0, 3), 'workerPools[app].autoscaling');
      expect(await openshift.admin.list(MACHINE_AUTOSCALERS)).toMatchObject(
        ['app-1', 'app-2'].map((name) => ({
          spec: {
            minReplicas: 0,
            maxReplicas: 3,
            scaleTargetRef: { kind: 'MachineSet', name: workers.set(name).name },
          },
        })),
      );
      expect(await openshift.admin.get(refOf(CLUSTER_AUTOSCALER))).toMatchObject(
        CLUSTER_AUTOSCALER,
      );
      await Promise.all([scale('app-1', 3), scale('app-2', 0)]);
      expect(await scaled(0, 3).differences()).toEqual([]);

      await deploy(scaled(1, 2), 'workerPools[app].autoscaling');
      expect(await workers.counts()).toMatchObject({ 'app-1': 2, 'app-2': 1 });
      await deploy(withPools(app()), 'workerPools[app].replicas', 'workerPools[app].autoscaling');
      expect(await workers.counts()).toMatchObject({ 'app-1': 1, 'app-2': 1 });
      expect(await openshift.admin.list(MACHINE_AUTOSCALERS)).toEqual([]);
      expect(await openshift.admin.get(refOf(CLUSTER_AUTOSCALER))).toBeUndefined();
    });

    test('a size, zone or quota that Azure lacks stops the deploy before any write', async () => {
      openshift.writes.length = 0;
      const added = (settings: object) =>
        withPools(app(), app({ name: 'new', ...settings })).apply();
      await expect(added({ type: 'Standard_D4s_v9' })).rejects.toThrow(
        'the new size, is not offered',
      );
      azure.catalog.size('Standard_F8s_v2')!.zones = ['1'];
      await expect(added({ type: 'Standard_F8s_v2' })).rejects.toThrow('in zone 2');
      Object.assign(azure.catalog.limits, { lowPriorityCores: 7, standardDSv5Family: 11 });
      await expect(added({ spot: true })).rejects.toThrow('needs 8 of "lowPriorityCores');
      await expect(withPools(app({ type: LARGE })).apply()).rejects.toThrow(
        'needs 12 of "standardDSv5',
      );
      const field = 'workerPools[app].type';
      expect(await withPools(app({ type: LARGE })).differences([field])).toMatchObject([
        { field, refusal: expect.stringContaining('needs 12 of "standardDSv5') },
      ]);
      Object.assign(azure.catalog.limits, { lowPriorityCores: 100, standardDSv5Family: 100 });
      expect(openshift.writes).toEqual([]);
    });

    test('a pool with Data Foundation storage may grow, and nothing else', async () => {
      const osd = podOn((await workers.nodes('app'))[0]!.metadata.name, 'osd', {
        app: 'rook-ceph-osd',
      });
      await openshift.seed([osd]);
      const edits = [
        { replicas: 1 },
        { zones: ['2', '3'] },
        { type: LARGE },
        { autoscaling: { min: 0, max: 2 } },
      ];
      for (const pools of [part(), ...edits.map((edit) => withPools(app(edit)))])
        await expectRefusal(pools, 'holds Data Foundation storage');
      await deploy(withPools(app({ replicas: 3 })));
      await openshift.admin.remove(refOf(osd));
      await deploy(part());
    });

    test('the router keeps nodes', async () => {
      const tainted = { name: 'worker', taints: [{ key: 'only', effect: 'NoSchedule' }] };
      await expectRefusal(
        part((file) => (file.installConfig.compute[0].replicas = 0)),
        'router without nodes',
      );
      await expectRefusal(withPools(tainted), 'router without nodes');
      await expectRefusal(
        withPools(tainted, app({ replicas: 0, autoscaling: { min: 0, max: 2 } })),
        'router',
      );
      expect(
        (await withPools(tainted, app()).differences()).flatMap(({ refusal }) => refusal ?? []),
      ).toEqual([]);
    });

    test('infra nodes take over the router, the registry and monitoring, and hand them back', async () => {
      const { admin } = openshift;
      const own = {
        prometheusK8s: { retention: '30d' },
        alertmanagerMain: { nodeSelector: { own: 'x' } },
      };
      const { apiVersion, kind, ...metadata } = MONITORING_CONFIG;
      await openshift.seed([
        { apiVersion, kind, metadata, data: { 'config.yaml': JSON.stringify(own) } },
      ]);
      const monitoring = async () =>
        parse(
          (await admin.get<{ data: Record<string, string> }>(MONITORING_CONFIG))!.data[
            'config.yaml'
          ]!,
        );
      const nodeSelector = { 'node-role.kubernetes.io/infra': '' };

      await deploy(
        part((file) => (file.infra = { replicas: 2 })),
        'infra',
      );
      expect(await workers.sizes('infra')).toEqual(Array(2).fill('Standard_D4s_v3'));
      expect(await admin.get(DEFAULT_ROUTER)).toMatchObject({ spec: { nodePlacement: ON_INFRA } });
      expect(await admin.get(REGISTRY_CONFIG)).toMatchObject({ spec: { nodeSelector } });
      expect(await monitoring()).toMatchObject({
        prometheusK8s: { retention: '30d', nodeSelector },
      });
      expect((await monitoring()).alertmanagerMain).toEqual(own.alertmanagerMain);

      await deploy(part(), 'infra');
      for (const ref of [DEFAULT_ROUTER, REGISTRY_CONFIG])
        expect((await admin.get<{ spec: object }>(ref))!.spec).toEqual({});
      expect(JSON.stringify(await monitoring())).not.toContain('infra');
      expect([await monitoring(), await workers.counts()]).toMatchObject([own, WORKERS]);
    });

    test('MachineSets made by hand stay, even under the name of a pool', async () => {
      for (const name of ['infra-1', 'app-1', 'mine-1']) {
        const model = JSON.stringify(recordedCase('public-default').sets[0]);
        const set: MachineSet = JSON.parse(
          model.replaceAll(`${ID}-worker-centralus1`, workers.set(name).name),
        );
        const path =
          '/apis/machine.openshift.io/v1beta1/namespaces/openshift-machine-api/machinesets';
        const body = JSON.stringify({ ...set, spec: { ...set.spec, replicas: 0 } });
        await openshift.apiserver.api('POST', `${path}?fieldManager=kubectl-create`, body);
      }
      expect(await part().differences()).toEqual([]);
      await expectRefusal(withPools(app()), 'was made by hand');
      await expectRefusal(
        part((file) => (file.infra = {})),
        'was made by hand',
      );
    });

    test('what was changed by hand is named, and stays while it is held', async () => {
      const { admin } = openshift;
      const value = { vmSize: LARGE };
      await admin.patch(workers.set('worker-1'), { spec: { replicas: 3 } });
      for (const name of Object.keys(WORKERS))
        await admin.patch(workers.set(name), {
          spec: { template: { spec: { providerSpec: { value } } } },
        });
      await openshift.settle(4);
      const found = await part().differences();
      expect(found.map(({ field, cluster, line = `${field}: ${cluster}` }) => line)).toEqual([
        `${COMPUTE}.replicas: 5`,
        `${COMPUTE}.platform.azure.type: ${LARGE}`,
      ]);

      const before = await workers.sizes('worker');
      await withPools({ name: 'worker', labels: { team: 'a' } }).apply(
        found.map(({ field }) => field),
      );
      expect(await workers.counts()).toMatchObject({ ...WORKERS, 'worker-1': 3 });
      expect(await workers.sizes('worker')).toEqual(before);
      expect((await workers.nodes('worker')).map(({ metadata }) => metadata.labels!.team)).toEqual(
        Array(5).fill('a'),
      );
    });

    test('an autoscaler made by hand may be written down, and is not overruled', async () => {
      const { apiVersion, kind, namespace } = MACHINE_AUTOSCALERS;
      const theirs = Object.keys(WORKERS).map((name) => ({
        apiVersion,
        kind,
        metadata: { name, namespace },
        spec: {
          minReplicas: 1,
          maxReplicas: 4,
          scaleTargetRef: { kind: 'MachineSet', name: workers.set(name).name },
        },
      }));
      await openshift.seed([...theirs, { ...CLUSTER_AUTOSCALER, metadata: { name: 'default' } }]);
      const field = 'workerPools[worker].autoscaling';
      expect(await part().differences()).toContainEqual(
        expect.objectContaining({ field, isEdit: false, line: `${field}: { min: 1, max: 4 }` }),
      );
      expect(
        await fieldsOf(withPools({ name: 'worker', autoscaling: { min: 1, max: 4 } })),
      ).not.toContain(field);
      await expectRefusal(
        withPools({ name: 'worker', autoscaling: { min: 1, max: 5 } }),
        'was made by hand',
      );
    });
  });
});
