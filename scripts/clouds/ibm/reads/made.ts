import pMap from 'p-map';
import type { InputOf, OutputOf } from '../../../../constructs/core/step-descriptor';
import type { ibmReads } from '../../../../constructs/ibm/reads';
import type { MarkedKind } from '../../../../constructs/ibm/step-inputs';
import { isLost } from '../cluster-api';
import { vpcClusters } from '../find-cluster';
import { Marks } from '../marks';
import { IbmSession } from '../session';

type Made = OutputOf<typeof ibmReads.made>;

const AT_ONCE = 10;

/** What carries a state's mark, whether or not the state holds it. */
export async function read(input: InputOf<typeof ibmReads.made>): Promise<Made> {
  const { region, name, kinds, stateId } = input;
  const session = new IbmSession(region);
  const marks = new Marks(session, stateId);

  async function clusters(): Promise<Made['clusters']> {
    const all = (await vpcClusters(session)).filter((cluster) => !isLost(cluster));
    // While the name is taken no second cluster can arise, so the others need not be asked.
    const namesakes = all.filter((one) => one.name === name && one.region === region);
    const candidates = namesakes.length > 0 ? namesakes : all;
    const isOurs = await pMap(candidates, (one) => marks.isOn(one), { concurrency: AT_ONCE });
    const ours = candidates.filter((_, index) => isOurs[index]);
    return ours.map((one) => ({
      name: one.name,
      region: one.region,
      kubeVersion: `${/^\d+\.\d+/.exec(one.masterKubeVersion)?.[0]}_openshift`,
      isBeingBuilt: ['requested', 'deploying', 'pending'].includes(one.state),
    }));
  }

  async function parts(kind: MarkedKind): Promise<Made['parts']> {
    const here = await marks.parts(kind);
    const elsewhere = (await marks.taggedParts())
      .map((crn) => crn.split(':'))
      .filter((crn) => kind === 'vpc' && crn[4] === 'is' && crn[5] !== region);
    return [
      ...here.map(({ resourceGroupId }) => ({ kind, region, resourceGroupId })),
      ...elsewhere.map((crn) => ({ kind, region: crn[5] ?? '', resourceGroupId: '' })),
    ];
  }

  const [found, ...others] = await Promise.all([clusters(), ...kinds.map(parts)]);
  return { account: await session.accountId(), clusters: found, parts: others.flat() };
}
