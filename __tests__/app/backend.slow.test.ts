import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { startMoto } from '../support/aws/moto';
import { Project, succeeds } from '../support/project';
import { clusterFile } from '../support/synth';
import { describeWithTools } from '../support/tools';

describeWithTools('an S3-compatible backend', () => {
  let moto: Awaited<ReturnType<typeof startMoto>>;
  beforeAll(async () => void (moto = await startMoto()));
  afterAll(() => moto.stop());

  test('takes over a local state, serves a fresh clone, and refuses a copied file', async () => {
    await fetch(`${moto.url}/states`, { method: 'PUT' });
    const env = { AWS_ACCESS_KEY_ID: 'test', AWS_SECRET_ACCESS_KEY: 'test' };
    const file = clusterFile('examples/pre-install-ibmcloud.yaml');
    const project = new Project({ 'clusters/shop.yaml': file }, [{ env }]);
    await succeeds(project.apply('shop'));

    const backend = {
      type: 's3',
      bucket: 'states',
      key: 'shop',
      region: 'us-south',
      endpoint: moto.url,
      usePathStyle: true,
    };
    project.write({ 'clusters/shop.yaml': { ...file, backend } });
    expect((await project.command('status')).output).toMatch(/only state.*move the state/);
    await succeeds(project.command('synth'));
    await succeeds(project.terraform('shop', 'init', '-migrate-state', '-force-copy'));
    const old = join(project.folder, 'state/shop.tfstate');
    renameSync(old, `${old}.moved`);
    await succeeds(project.command('status'));
    rmSync(join(project.folder, 'state'), { recursive: true });

    const clone = project.freshClone();
    expect(await clone.plan('shop')).toMatchObject({ code: 0, changes: [] });
    rmSync(join(clone.folder, 'clusters/shop.yaml'));
    clone.write({ 'clusters/copy.yaml': { ...file, backend, infraID: 'other-a1b2c' } });
    expect((await clone.plan('copy')).output).toContain('belongs to another cluster');
  });
});
