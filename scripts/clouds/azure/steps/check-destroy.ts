import { TERRAFORM_TAG, USERS_MARK } from '../../../../config/azure-upi/names';
import { UserError } from '../../../../config/problems';
import type { DestroyInput } from '../../../../constructs/azure/step-inputs';
import { Arm } from '../arm';
import { dataLossProblems, describe, takeInventory } from '../inventory';
import { refuseForeignMark } from '../ownership';
import { foreignLinkProblems } from '../private-dns';

/** Refuses a destroy that would lose what is not the cluster's to lose. Only reads. */
export async function run(input: DestroyInput): Promise<void> {
  const arm = await Arm.connect(input.cluster);
  await refuseForeignMark(arm, input.cluster, input.claim);
  const [inventory, links] = await Promise.all([
    takeInventory(arm, input),
    foreignLinkProblems(arm, input.cluster),
  ]);
  const problems = [...dataLossProblems(inventory, input), ...links];
  if (input.ownsGroup && inventory.strangers.length > 0) {
    problems.push(
      `The group ${input.cluster.group} goes with the cluster, but holds resources that the cluster did not make:\n${describe(inventory.strangers)}\nMove or delete them, and destroy again. Give those that this stack manages the tag ${TERRAFORM_TAG}=${USERS_MARK}.`,
    );
  }
  if (problems.length > 0) throw new UserError(problems.join('\n\n'));
}
