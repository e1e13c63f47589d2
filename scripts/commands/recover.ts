/* eslint-disable @typescript-eslint/no-require-imports -- a command loads only the SDK it uses */
import type { Cluster } from '../../config/cluster-file';
import { namedCluster } from '../support/named-cluster';
import { recoverState, type Recovery } from '../support/recovery';
import { Terraform } from '../support/terraform';

function recoveryFor(cluster: Cluster): Recovery {
  switch (cluster.kind) {
    case 'ibm-roks':
      return (
        require('../clouds/ibm/recovery') as typeof import('../clouds/ibm/recovery')
      ).ibmRecovery(cluster);
    case 'azure-upi':
      return (
        require('../clouds/azure/recovery') as typeof import('../clouds/azure/recovery')
      ).azureRecovery(cluster);
    case 'pre-install':
      // Writing a tag again is harmless, so only a stale lock can be in the way.
      return { isHealthy: async () => true, locate: async () => undefined };
  }
}

export async function run(stack: string): Promise<void> {
  const cluster = namedCluster(stack);
  const repairs = await recoverState(await Terraform.open(cluster), recoveryFor(cluster));
  const summary = repairs > 0 ? 'The state is repaired.' : 'The state needs no repair.';
  console.log(`${summary} Next: npx cdktf deploy ${stack}`);
}
