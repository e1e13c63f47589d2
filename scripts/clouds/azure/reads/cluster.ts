import { ipConfigName, MASTERS, nicName } from '../../../../config/azure-upi/names';
import type { azureReads } from '../../../../constructs/azure/steps';
import type { InputOf, OutputOf } from '../../../../constructs/core/step-descriptor';
import { API } from '../api-versions';
import { Arm, ArmError } from '../arm';
import { lookAtSubnets } from '../borrowed-subnets';
import { lookAtLiving } from '../living';
import { findMasters, findVm, isStopped, sizeOf } from '../machines';
import { marksOn } from '../ownership';
import { ruleOpening, rulesOf } from '../security-rules';

type Read = typeof azureReads.cluster;

interface Secured {
  readonly properties: {
    readonly networkSecurityGroup?: { readonly id: string };
    readonly ipConfigurations?: readonly {
      readonly name?: string;
      readonly properties?: {
        readonly privateIPAddress?: string;
        readonly subnet?: { id: string };
      };
    }[];
  };
}

const SSH_PORT = 22;

/** Looks at the security groups of a master's interface and of its subnet. */
async function sshOpenings(arm: Arm, group: string, name: string): Promise<string[]> {
  const nicId = arm.resourceId(group, 'Microsoft.Network/networkInterfaces', nicName(name));
  const nic = await arm.get<Secured>(nicId, API.network);
  const own = nic?.properties.ipConfigurations?.find((one) => one.name === ipConfigName('v4'));
  const { privateIPAddress: address, subnet } = own?.properties ?? {};
  if (!address || !subnet) return [];
  try {
    const holders = [nic, await arm.get<Secured>(subnet.id, API.network)];
    const groups = holders.flatMap((holder) => holder?.properties.networkSecurityGroup?.id ?? []);
    const rules = await Promise.all(groups.map((id) => rulesOf(arm, id)));
    return rules.flatMap((ofGroup) => ruleOpening(ofGroup, address, SSH_PORT)?.id ?? []);
  } catch (error) {
    // A network team may keep its security groups where the deployer has no role.
    if (error instanceof ArmError && error.status === 403) return [];
    throw error;
  }
}

/** What the provider does not report of a cluster. */
export async function read(cluster: InputOf<Read>): Promise<OutputOf<Read>> {
  const arm = await Arm.forOneLook(cluster);
  const finding = findMasters(arm, cluster);
  const [living, masters, marks, bootstrap, subnets, ...openings] = await Promise.all([
    lookAtLiving(arm, cluster),
    finding,
    marksOn(arm, cluster, finding),
    findVm(arm, cluster, 'bootstrap'),
    finding.then((found) => lookAtSubnets(arm, cluster, found.length > 0)),
    ...MASTERS.map((master) => sshOpenings(arm, cluster.group, `${cluster.infraID}-${master}`)),
  ]);
  return {
    ...living,
    marks,
    isUnfinished: marks.length > 0 && (masters.length === 0 || bootstrap !== undefined),
    subnets,
    stoppedMasters: masters.filter(isStopped).map(({ name }) => name),
    masterSizes: masters.map(sizeOf),
    sshOpenings: masters.length > 0 ? [...new Set(openings.flat())] : [],
  };
}
