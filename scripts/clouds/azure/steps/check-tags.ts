import type { AzureAccount } from '../../../../config/install-config/azure-cloud';
import type { AzureTarget } from '../../../../config/shared-tags/azure';
import { refuseTagging } from '../../../../config/shared-tags/target';
import type { CheckInput } from '../../../../constructs/hooks/shared-tags';
import { Arm } from '../arm';
import { azureTagProblems } from '../tag-checks';

export async function run(input: CheckInput<AzureAccount, AzureTarget>): Promise<void> {
  refuseTagging(await azureTagProblems(await Arm.connect(input.access), input.targets));
}
