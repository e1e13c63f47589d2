import { UserError } from '../../../../config/problems';
import { foreignGroupMessage } from '../../../../constructs/azure/foreign';
import type { azureSteps } from '../../../../constructs/azure/steps';
import type { InputOf } from '../../../../constructs/core/step-descriptor';
import { API } from '../api-versions';
import { Arm } from '../arm';
import type { Subnet } from '../existing-network';

/** Refuses to go on if a subnet would lose a security group that is not the cluster's. Only reads. */
export async function run(input: InputOf<(typeof azureSteps)['check-detach']>): Promise<void> {
  const { cluster, subnetId, blocks } = input;
  const arm = await Arm.connect(cluster);
  const type = 'Microsoft.Network/networkSecurityGroups';
  const ours = arm.resourceId(cluster.group, type, `${cluster.infraID}-nsg`);
  const found = (await arm.get<Subnet>(subnetId, API.network))?.properties.networkSecurityGroup;
  if (found && found.id.toLowerCase() !== ours.toLowerCase()) {
    throw new UserError(foreignGroupMessage(subnetId, blocks));
  }
}
