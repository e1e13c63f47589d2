import type { ClusterRef } from '../../../constructs/azure/contract';
import { Arm } from '../../azure/arm';
import { removeBootstrap } from '../../azure/machines';

export async function run(cluster: ClusterRef): Promise<void> {
  await removeBootstrap(await Arm.connect(cluster), cluster);
}
