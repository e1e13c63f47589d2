import { describeWithTools } from '../support/tools';
import { set } from './change-row';
import { services, settings } from './cluster-changes';
import { pool, smallest, startDeployment, type Deployment } from './deployment';
import { autoscaling, moves, poolEdits, TAINT, versions, workerUpdates } from './worker-changes';

describeWithTools('changing a live cluster', () => {
  let d: Deployment;
  let clusterId: string;

  beforeAll(async () => {
    const web = pool('web', { labels: { tier: 'web' }, taints: [TAINT] });
    d = await startDeployment(
      smallest({ openshiftVersion: 'default', workerPools: [pool('default'), web] }),
    );
    await d.deploy();
    clusterId = d.cloud.cluster().id;
  });
  afterAll(() => d.ibm.stop());

  // Each row starts from the cluster that the rows above it left.
  const rows = [autoscaling, poolEdits, workerUpdates, versions, services, settings, moves].flat();
  it.each(rows.map((row) => [row.edit, row] as const))('%s', async (_, row) => {
    await row.given?.(d.cloud);
    if (row.refused) {
      expect(await d.refusal(row.file)).toMatch(row.refused);
      return;
    }
    const result = await d.deploy(row.file);
    if (row.planned) expect(result.planned).toEqual(row.planned);
    if (row.calls) expect(result.calls).toEqual(row.calls);
    await row.then?.(d, result);
    expect(d.cloud.clusters.map(({ id }) => id)).toEqual([clusterId]);
  });

  it('fails when IBM Cloud refuses image security, and sends it again', async () => {
    d.cloud.fail('cluster.imageSecurity', { status: 400 });
    d.edit(set({ imageSecurityEnforcement: true }));
    const { code, output } = await d.apply();
    expect([code, output]).toEqual([1, expect.stringContaining('did not set imageSecurity')]);
    await d.deploy();
    expect(d.cloud.cluster().imageSecurity).toBe(true);
  });

  it('destroys a cluster whose only workers are in an added pool', async () => {
    await d.destroy();
    expect(d.cloud.events).not.toContain('pool.delete large');
  });
});
