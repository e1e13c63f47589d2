import type { SubnetsInput } from '../../../../constructs/azure/step-inputs';
import { Arm } from '../arm';
import { attachSecurityGroup } from '../borrowed-subnets';

export async function run({ cluster, subnetIds }: SubnetsInput): Promise<void> {
  await attachSecurityGroup(await Arm.connect(cluster), cluster, subnetIds);
}
