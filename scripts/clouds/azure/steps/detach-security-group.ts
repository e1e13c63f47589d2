import type { SubnetsInput } from '../../../../constructs/azure/step-inputs';
import { Arm } from '../arm';
import { detachSecurityGroup } from '../borrowed-subnets';

export async function run({ cluster, subnetIds }: SubnetsInput): Promise<void> {
  await detachSecurityGroup(await Arm.connect(cluster), cluster, subnetIds);
}
