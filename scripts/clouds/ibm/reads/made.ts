import pMap from 'p-map';
import type { InputOf, OutputOf } from '../../../../constructs/core/step-descriptor';
import type { ibmReads } from '../../../../constructs/ibm/reads';
import type { MarkedKind } from '../../../../constructs/ibm/step-inputs';
import { isBeingBuilt, isLost } from '../cluster-api';
import { vpcClusters } from '../find-cluster';
import { Marks } from '../marks';
import { findNamesake, refusalOf, type ClusterDetails } from '../namesake';
import { IbmSession } from '../session';

type Made = OutputOf<typeof ibmReads.made>;

const AT_ONCE = 10;

/** What carries a state's mark or the file's names, whether or not the state holds it. */
export async function read(input: InputOf<typeof ibmReads.made>): Promise<Made> {
  const { region, stateId } = input;
  const session = new IbmSession(region);
  const marks = new Marks(session, stateId);
  const all = (await vpcClusters(session)).filter((cluster) => !isLost(cluster));
  const finding = findNamesake(session, input, all);

  async function clusters(): Promise<Made['clusters']> {
    const { cluster, states = [] } = (await finding) ?? {};
    // While the name is taken no second cluster can arise, so the others need not be asked.
    const candidates = cluster ? [cluster] : all;
    const isOurs = cluster
      ? [states.includes(stateId)]
      : await pMap(stateId ? all : [], (one) => marks.isOn(one), { concurrency: AT_ONCE });
    const ours = candidates.filter((_, index) => isOurs[index]);
    return ours.map((one) => ({
      name: one.name,
      region: one.region,
      isBeingBuilt: isBeingBuilt(one),
    }));
  }

  async function parts(kind: MarkedKind): Promise<Made['parts']> {
    if (!stateId || !input[kind === 'vpc' ? 'vpcName' : 'cosName']) return [];
    const here = await marks.parts(kind);
    const elsewhere = kind === 'vpc' ? await marks.otherRegions() : [];
    return [
      ...here.map(({ resourceGroupId }) => ({ kind, region, resourceGroupId })),
      ...elsewhere.map((other) => ({ kind, region: other, resourceGroupId: '' })),
    ];
  }

  const [namesake, found, ...others] = await Promise.all([
    finding,
    clusters(),
    parts('vpc'),
    parts('storage'),
  ]);
  return {
    account: await session.accountId(),
    refusal: namesake ? refusalOf(namesake, input) : '',
    clusters: found,
    living: namesake?.cluster ? [attributesOf(namesake.cluster)] : [],
    parts: others.flat(),
  };
}

function attributesOf(cluster: ClusterDetails): Record<string, string> {
  return {
    kube_version: `${/^\d+\.\d+/.exec(cluster.masterKubeVersion)?.[0]}_openshift`,
    resource_group_id: cluster.resourceGroup,
    vpc_id: cluster.vpcs?.[0] ?? '',
    pod_subnet: cluster.podSubnet ?? '',
    service_subnet: cluster.serviceSubnet ?? '',
    network_plugin: cluster.networkPlugin ?? '',
  };
}
