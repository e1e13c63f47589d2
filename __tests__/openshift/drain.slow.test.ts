import { drain } from '../../scripts/openshift/drain';
import { NODES, PODS, refOf, type Node } from '../../scripts/openshift/objects';
import { startOpenShift, type OpenShift } from '../support/openshift';
import { exhaustedBudget } from '../support/openshift/budget';
import { describeWithTools } from '../support/tools';

describeWithTools('a drain', () => {
  let openshift: OpenShift;
  const run = (node: string, timeout = '30s') =>
    drain(openshift.kubernetes, [node], { subject: node, timeout });
  const isCordoned = async (name: string) =>
    Boolean((await openshift.admin.get<Node>({ ...NODES, name }))!.spec?.unschedulable);
  const podsOn = (node: string) =>
    openshift.admin.list(PODS, { fieldSelector: `spec.nodeName=${node}` });

  async function nodeWithPod(name: string, { owner = '', namespace = 'shop', spec = {} } = {}) {
    const ownerReferences = owner
      ? [{ apiVersion: 'apps/v1', kind: owner, name, uid: name, controller: true }]
      : undefined;
    const pod = {
      ...PODS,
      metadata: { name, namespace, labels: { app: name }, ownerReferences },
      spec: { nodeName: name, containers: [{ name: 'main', image: 'main' }], ...spec },
      status: { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] },
    };
    await openshift.seed([{ ...NODES, metadata: { name } }, pod]);
    openshift.writes.length = 0;
    return (await podsOn(name))[0]!;
  }

  beforeAll(async () => {
    openshift = await startOpenShift();
    jest.spyOn(console, 'log').mockImplementation(() => undefined);
  });
  afterAll(() => openshift.stop());

  test.each(['ReplicaSet', 'StatefulSet'])(
    'evicts the pod of a %s that tolerates everything once, although it comes back',
    async (owner) => {
      const node = owner.toLowerCase();
      const spec = { tolerations: [{ operator: 'Exists' }] };
      const first = await nodeWithPod(node, { owner, spec });
      await run(node, '10s');
      expect(openshift.writes.filter((write) => write.endsWith('/eviction'))).toHaveLength(1);
      const [back] = await podsOn(node);
      expect(back!.metadata.uid).not.toBe(first.metadata.uid);
      expect(await isCordoned(node)).toBe(true);
    },
  );

  test('waits for a pod whose namespace is being deleted', async () => {
    const pod = await nodeWithPod('closing', { namespace: 'closing' });
    await openshift.admin.remove({ apiVersion: 'v1', kind: 'Namespace', name: 'closing' });
    await expect(run('closing', '1s')).rejects.toThrow('closing/closing is stopping');
    await openshift.admin.remove(refOf(pod));
    await run('closing');
  });

  test('that a budget blocks gives the node back, and passes once that is put right', async () => {
    await nodeWithPod('db');
    await openshift.seed([exhaustedBudget('db')]);
    await expect(run('db', '1s')).rejects.toThrow(/budget of shop\/db.*\n.*deploy again/);
    expect([await isCordoned('db'), (await podsOn('db')).length]).toEqual([false, 1]);
    await openshift.admin.remove(refOf(exhaustedBudget('db')));
    await run('db');
    expect(await podsOn('db')).toEqual([]);
  });
});
