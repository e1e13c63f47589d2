import type { ClusterRef } from '../../../../constructs/azure/step-inputs';
import { API } from '../api-versions';
import { Arm } from '../arm';
import { findMasters, isStopped, type Vm } from '../machines';

export async function run(cluster: ClusterRef): Promise<void> {
  const arm = await Arm.connect(cluster);
  const start = ({ id, name }: Vm): Promise<void> => {
    console.log(`Starting ${name}. If its node stays NotReady, look at \`oc get csr\`.`);
    return arm.post(`${id}/start`, API.compute);
  };
  await Promise.all((await findMasters(arm, cluster)).filter(isStopped).map(start));
}
