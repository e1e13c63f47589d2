import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { Cluster, names, STACK as AZURE, subscription } from '../azure/cluster';
import { grantCounts, identitiesIn } from '../azure/credential-checks';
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
  // A field that can now be edited loses its record.
  const kept = changes.filter(({ address }) => !address.startsWith('terraform_data.guard['));
  expect(kept.filter(({ action }) => !['create', 'update', 'remove'].includes(action))).toEqual([]);
  await succeeds(project.terraform(stack, 'apply', '-input=false', 'plan'));
  const next = await project.plan(stack);
  expect(next).toMatchObject({ code: 0, changes: [] });
  expect(project.outputs(stack)).toMatchObject(outputs);
  return { changes, output: next.output };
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
      const azure = await subscription();
      const cluster = new Cluster(azure, releasedFile('clusters/azure-upi.yaml'));
      const { changes, output } = await upgrade(cluster.project, AZURE);
      expect(changes.filter(({ type }) => type.startsWith('azurerm_'))).toEqual([]);
      const { id, outputs } = cluster;
      expect(names(identitiesIn(azure))).toEqual([`${id}-identity`]);
      expect(grantCounts(azure)).toEqual({ [`Contributor on ${id}-rg`]: 1 });
      expect(outputs.oidc_issuer).toBeUndefined();
      expect(output).toMatch(
        /holds its deployer's client secret.*rotate azure-upi --client-secret/,
      );
      await succeeds(cluster.destroy());
      expect(cluster.project.resources(AZURE)).toEqual([]);
    });
  });
});
