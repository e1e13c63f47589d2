import { TERRAFORM_TAG, USERS_MARK } from '../../../../config/azure-upi/names';
import { UserError } from '../../../../config/problems';
import type { DestroyInput } from '../../../../constructs/azure/step-inputs';
import { Arm } from '../arm';
import { describe, refuseDataLoss, takeInventory } from '../inventory';

/** Refuses a destroy that would lose what is not the cluster's to lose. Only reads. */
export async function run(input: DestroyInput): Promise<void> {
  const arm = await Arm.connect(input.cluster);
  const inventory = await takeInventory(arm, input);
  refuseDataLoss(inventory, input);
  if (input.ownsGroup && inventory.strangers.length > 0) {
    throw new UserError(
      `The group ${input.cluster.group} goes with the cluster, but holds resources that the cluster did not make:\n${describe(inventory.strangers)}\nMove or delete them, and destroy again. Give those that this stack manages the tag ${TERRAFORM_TAG}=${USERS_MARK}.`,
    );
  }
}
