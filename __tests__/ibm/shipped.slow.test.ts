import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REAL_PROVIDER, startIbm } from '../support/ibm';
import { Project, succeeds } from '../support/project';
import { clusterFile } from '../support/synth';
import { REPOSITORY } from '../support/tools';

const [STACK, FILE] = ['ibm-roks', 'clusters/ibm-roks.yaml'];

// With the imitation, the scenarios take this file through its life.
(REAL_PROVIDER ? describe : describe.skip)('on the real provider', () => {
  it('the shipped file deploys as it is, plans nothing and is destroyed', async () => {
    const ibm = await startIbm();
    const project = new Project({ [FILE]: readFileSync(join(REPOSITORY, FILE)) }, [ibm]);
    try {
      await succeeds(project.cdktf('deploy', STACK, '--auto-approve'));
      expect(project.outputs(STACK).cluster_id).toBe(ibm.cloud.cluster().id);
      expect(await project.plan(STACK)).toMatchObject({ code: 0, changes: [] });

      project.write({ [FILE]: { ...clusterFile(FILE), deletionProtection: false } });
      await succeeds(project.cdktf('destroy', STACK, '--auto-approve'));
      expect([ibm.cloud.leftovers(), ibm.loopback.refused]).toEqual([[], []]);
    } finally {
      await ibm.stop();
    }
  });
});
