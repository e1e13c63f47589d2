import type { ClusterRef } from '../../../../constructs/azure/step-inputs';
import { Arm } from '../arm';
import { findMasters, isStopped, type Vm } from '../machines';
import { startVm } from '../start-vm';

/** The install and a new master need the others early. `follow-file` starts the rest, and waits for all. */
export async function run(cluster: ClusterRef): Promise<void> {
  const arm = await Arm.connect(cluster);
  const start = (vm: Vm): Promise<void> =>
    startVm(arm, vm).catch((error: unknown) => {
      // A resize may have failed, which only `follow-file` can undo. It tries once more.
      if (vm.properties.provisioningState !== 'Failed') throw error;
    });
  await Promise.all((await findMasters(arm, cluster)).filter(isStopped).map(start));
}
