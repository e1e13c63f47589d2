import { join } from 'node:path';
import { scratchFolder } from '../support/scratch';
import { describeWithShared, SHARED } from '../support/tools';
import { importFile } from './importing';
import { cluster } from './states';

const report = (path: string) => join(SHARED, 'cases/reports', path);

function stateOf(name: string, module: string) {
  const state = JSON.stringify({ version: 4, resources: [cluster({ name }, module)] });
  return { state: join(scratchFolder({ 'old.tfstate': state }), 'old.tfstate') };
}

describeWithShared('inputs from public reports', () => {
  test('a boot key of nulls is no key', async () => {
    for (const options of [{}, stateOf('shop', 'module.ocp')]) {
      const { file, problems } = await importFile(report('null-boot-key/old.tfvars'), options);
      expect([file.workerPools[0].bootVolumeKms, problems]).toEqual([undefined, []]);
    }
  });

  test('the inputs of fscloud give a private cluster with their COS instance', async () => {
    expect(await importFile(report('fscloud-inputs-become-public/old.tfvars'))).toMatchObject({
      file: { publicEndpoint: false, registryStorage: { cos: 'existing' } },
      problems: [],
    });
  });

  test("a solution's inputs are IBM's, and its cluster is adopted", async () => {
    const tfvars = report('ibm-solution-read-as-azure/old.tfvars.json');
    const { file, problems } = await importFile(tfvars);
    expect(file).toMatchObject({ kind: 'ibm-roks', name: 'dev-shop', publicEndpoint: false });
    expect(new Set(problems.map(({ message }) => message))).toEqual(
      new Set(['The variables do not tell this.']),
    );
    expect(await importFile(tfvars, stateOf('dev-shop', 'module.ocp_base'))).toMatchObject({
      file: { kind: 'ibm-roks', adopt: { clusterId: 'c1' } },
      problems: [],
    });
  });
});
