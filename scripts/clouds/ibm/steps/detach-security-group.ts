import type { DetachGroupInput } from '../../../../constructs/ibm/step-inputs';
import { vpcClusters } from '../find-cluster';
import { setMembership } from '../security-groups';
import { IbmSession } from '../session';

export async function run({ listed = [], ...input }: DetachGroupInput): Promise<void> {
  const { target, securityGroup, clusterId, vpcId, region } = input;
  const isShared = target === 'apiGateway' || target === 'registryGateway';
  // A group that is still listed goes only because its cluster does, and others may rely on it.
  if (isShared && listed.includes(`${target} ${securityGroup}`)) {
    const all = await vpcClusters(new IbmSession(region));
    const other = all.find(({ id, vpcs }) => id !== clusterId && vpcs?.includes(vpcId));
    if (other) {
      console.log(`${securityGroup} stays on the ${target}, which ${other.name} uses too.`);
      return;
    }
  }
  await setMembership(input, 'detached');
}
