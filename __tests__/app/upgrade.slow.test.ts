import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { Cluster, STACK as AZURE, subscription } from '../azure/cluster';
import { STACK as IBM, withDeployment } from '../ibm/deployment';
import { succeeds, type Project } from '../support/project';
import { describeWithRelease, releasedCheckout, withRelease } from '../support/released';
import { describeWithTools } from '../support/tools';

const releasedFile = (path: string) =>
  parse(readFileSync(join(releasedCheckout(), path), 'utf8'), { merge: true });

/** Deploys with the released code, then once with today's, which must lose nothing. */
async function upgrade(project: Project, stack: string) {
  await withRelease(project, () => succeeds(project.apply(stack)));
  const outputs = project.outputs(stack);

  const { code, changes, output } = await project.plan(stack);
  expect({ code, output }).not.toMatchObject({ code: 1 });
  expect(changes.filter(({ action }) => !['create', 'update', 'remove'].includes(action))).toEqual(
    [],
  );
  await succeeds(project.terraform(stack, 'apply', '-input=false', 'plan'));
  expect(await project.plan(stack)).toMatchObject({ code: 0, changes: [] });
  expect(project.outputs(stack)).toMatchObject(outputs);
  return changes;
}

describeWithTools('a cluster that the released code deployed', () => {
  describeWithRelease('is kept whole, and can be destroyed', () => {
    test.each(['clusters/ibm-roks.yaml', 'examples/ibm-encrypted.yaml'])('%s', (path) =>
      withDeployment(releasedFile(path), async ({ project, cloud, destroy }) => {
        cloud.accessTags.push('team:payments');
        await upgrade(project, IBM);
        await destroy();
      }),
    );

    test('clusters/azure-upi.yaml', async () => {
      const cluster = new Cluster(await subscription(), releasedFile('clusters/azure-upi.yaml'));
      const changes = await upgrade(cluster.project, AZURE);
      expect(changes.filter(({ type }) => type.startsWith('azurerm_'))).toEqual([]);
      await succeeds(cluster.destroy());
      expect(cluster.project.resources(AZURE)).toEqual([]);
    });
  });
});
