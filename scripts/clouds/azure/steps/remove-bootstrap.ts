import type { ClusterRef } from '../../../../constructs/azure/step-inputs';
import { Arm } from '../arm';
import { removeBootstrap } from '../machines';

export async function run(cluster: ClusterRef): Promise<void> {
  await removeBootstrap(await Arm.connect(cluster), cluster);
}
