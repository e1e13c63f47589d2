import { parse } from 'yaml';
import { literal } from '../../constructs/core/literal';
import { startIbm, type Ibm } from '../support/ibm';
import { Project, succeeds } from '../support/project';
import { clusterFile, readStack } from '../support/synth';
import { describeWithTools } from '../support/tools';
import { addExampleFiles, HOSTILE, isAccepted, pathsIn, valueAt, withValue } from './mutations';

const PEM = `-----BEGIN CERTIFICATE-----\n${HOSTILE}\n-----END CERTIFICATE-----\n`;

describeWithTools('hostile text in every field that takes it', () => {
  let ibm: Ibm;
  beforeAll(async () => void (ibm = await startIbm()));
  afterAll(() => ibm.stop());

  test.each([
    ['ibm-addons', {}],
    ['ibm-autoscaling', {}],
    ['ibm-private', {}],
    ['azure-restricted', { tags: { note: HOSTILE } }],
    ['azure-hardened', { tags: { note: HOSTILE } }],
  ])('%s is valid Terraform that holds the text unchanged', async (name, more) => {
    const project = new Project({}, [ibm]);
    addExampleFiles(project.folder);
    const original = { ...clusterFile(`examples/${name}.yaml`), ...more };
    let file: object = original;
    for (const path of pathsIn(original).filter(
      (one) => typeof valueAt(original, one) === 'string',
    )) {
      const candidates = [HOSTILE, `${valueAt(original, path)}${HOSTILE}`, PEM].map((text) =>
        withValue(file, path, text),
      );
      file = candidates.find((candidate) => isAccepted(project.folder, candidate)) ?? file;
    }
    expect(isAccepted(project.folder, file)).toBe(true);
    await project.validate('test');
    const isUsed = JSON.stringify(file).includes('boom');
    expect(
      JSON.stringify(readStack(project.folder, 'test')).includes(
        JSON.stringify(literal(HOSTILE)).slice(1, 16),
      ),
    ).toBe(isUsed);
  });

  test('a Machine manifest comes out of Terraform with the text unchanged', async () => {
    const file = clusterFile('examples/pre-install-ibmcloud.yaml');
    const encryptionKey = `crn:${HOSTILE}::::::::`;
    file.installConfig.platform.ibmcloud.defaultMachinePlatform = { bootVolume: { encryptionKey } };
    const project = new Project({ 'clusters/test.yaml': file });
    await succeeds(project.apply('test'));
    const [first] = Object.values(project.outputs('test').manifests as Record<string, string>);
    expect(parse(first!).spec.providerSpec.value.bootVolume).toEqual({ encryptionKey });
  });
});
