import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { manifestFiles } from '../../config/pre-install/manifests';
import { metadataJson } from '../../config/pre-install/metadata';
import { Project, succeeds } from '../support/project';
import type { Files } from '../support/scratch';
import { configOf, fileOn } from './fixtures';

const machineSet = (index: number) => `99_openshift-cluster-api_worker-machineset-${index}.yaml`;

function projectWith(cluster: object, files: Files = {}) {
  const project = new Project({ 'clusters/demo.yaml': cluster, ...files });
  const out = join(project.folder, 'out');
  return {
    assets: () => project.command('assets', 'demo', '--out', 'out'),
    written: () =>
      Object.fromEntries(
        readdirSync(out, { recursive: true, encoding: 'utf8' })
          .filter((path) => statSync(join(out, path)).isFile())
          .map((path) => [
            path.replace(/^replaced-\w+/, 'replaced'),
            readFileSync(join(out, path), 'utf8'),
          ]),
      ),
  };
}

describe('assets', () => {
  it('writes metadata.json, and the same when repeated', async () => {
    const { assets, written } = projectWith(fileOn('azure'));
    await succeeds(assets());
    await succeeds(assets());
    expect(written()).toEqual({ 'metadata.json': metadataJson(configOf(fileOn('azure'))) });
  });

  it('moves edited and surplus manifests aside, and leaves other files', async () => {
    const { assets, written } = projectWith(fileOn('ibmcloud'), {
      [`out/openshift/${machineSet(0)}`]: 'edited',
      [`out/openshift/${machineSet(3)}`]: 'surplus',
      'out/openshift/99_mine.yaml': 'mine',
    });
    expect((await succeeds(assets())).output).toContain(`${machineSet(3)} to out/replaced-`);
    expect(written()).toEqual({
      ...manifestFiles(configOf(fileOn('ibmcloud'))),
      'openshift/99_mine.yaml': 'mine',
      [`replaced/${machineSet(0)}`]: 'edited',
      [`replaced/${machineSet(3)}`]: 'surplus',
    });
  });

  it.each([
    ['metadata.json', '{"infraID":"prod-b4c5d"}'],
    ['manifests/cluster-infrastructure-02-config.yml', 'status:\n  infrastructureName: prod-b4c5d'],
  ])("refuses a folder with another cluster's %s", async (path, text) => {
    const { assets, written } = projectWith(fileOn('aws'), { [`out/${path}`]: text });
    expect(await assets()).toMatchObject({
      code: 1,
      output: expect.stringContaining('prod-b4c5d'),
    });
    expect(written()).toEqual({ [path]: text });
  });

  it('asks for the cluster ID', async () => {
    const { assets } = projectWith(fileOn('aws', {}, {}, { clusterID: undefined }));
    expect(await assets()).toMatchObject({
      code: 1,
      output: expect.stringMatching(/Add clusterID/),
    });
  });

  it('says so when it cannot write', async () => {
    const { output } = await projectWith(fileOn('aws'), { out: 'a file' }).assets();
    expect(output).toMatch(/^Cannot write to out: /);
  });
});
