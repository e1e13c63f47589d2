import { comparePullSecret, pullSecretOf, writePullSecret } from '../../openshift/pull-secret';
import { rollOut, waitForRollout } from '../../openshift/rollout';
import { restoreWithheld } from '../../openshift/withheld';
import type { Rotate } from '../../support/kind-tools';
import { openStore } from './access';
import { connect } from './running/connect';

export const rotatePullSecret: Rotate<'azure-upi'> = async (cluster, state) => {
  const { installConfig, installConfigFile, pullSecretFile } = cluster.config;
  const wanted = pullSecretOf(restoreWithheld(installConfig, installConfigFile), pullSecretFile);
  const kubernetes = await connect(await openStore(cluster, state));
  const { isSame, dropped } = await comparePullSecret(kubernetes, wanted);
  if (dropped.length > 0)
    console.log(`Warning: the new pull secret has no entry for ${dropped.join(', ')}.`);
  if (isSame) await waitForRollout(kubernetes);
  else await rollOut(kubernetes, () => writePullSecret(kubernetes, wanted));
  console.log(`${cluster.stack} ${isSame ? 'already had this' : 'has the new'} pull secret.`);
};
