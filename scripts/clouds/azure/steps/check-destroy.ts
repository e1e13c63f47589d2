import { UserError } from '../../../../config/problems';
import type { DestroyInput } from '../../../../constructs/azure/contract';
import { API } from '../api-versions';
import { Arm, ArmError } from '../arm';
import { describe, refuseDataLoss, takeInventory } from '../inventory';
import { findMasters } from '../machines';

/** The first step of a destroy: stops it while all is still intact, or else stops the cluster. */
export async function run(input: DestroyInput): Promise<void> {
  const arm = await Arm.connect(input.cluster);
  const inventory = await takeInventory(arm, input);
  refuseDataLoss(inventory, input);
  if (input.ownsGroup && inventory.strangers.length > 0) {
    throw new UserError(
      `The group ${input.cluster.group} goes with the cluster, but holds resources that the cluster did not make:\n${describe(inventory.strangers)}\nMove or delete them, and destroy again.`,
    );
  }

  // While they run, they replace whatever is deleted.
  const stop = async ({ id }: { id: string }): Promise<void> => {
    try {
      await arm.post(`${id}/powerOff?skipShutdown=true`, API.compute);
    } catch (error) {
      // Azure refuses this for a VM that is deallocated or never started.
      if (!(error instanceof ArmError && error.status === 409)) throw error;
    }
  };
  await Promise.all((await findMasters(arm, input.cluster)).map(stop));
}
