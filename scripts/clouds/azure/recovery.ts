import type { InstallConfig } from '../../../config/azure-upi/install-config-schema';
import {
  clusterGroupName,
  credentialsGroupName,
  INFRA_ID_ENDING,
  infraIdPrefix,
  nameIn,
} from '../../../config/azure-upi/names';
import { UserError } from '../../../config/problems';
import type { StackCluster } from '../../project/named-stack';
import { NotYet, poll } from '../../support/poll';
import type { Recovery } from '../../support/recovery';
import type { TerraformInstance } from '../../support/terraform';
import { Arm, type ArmResource } from './arm';
import { placeOf, type Place } from './import-ids';
import { ownersOf } from './inventory';
import { findMasters, type ClusterName } from './machines';
import { findNamesakes } from './namesakes';
import { marksOn, refuseOthersCluster } from './ownership';

interface Found extends ArmResource {
  readonly properties?: {
    readonly provisioningState?: string;
    readonly metadata?: Record<string, string>;
  };
}

const stateOf = (found?: Found): string => found?.properties?.provisioningState ?? 'Succeeded';
const hasFailed = (found?: Found): boolean => ['Failed', 'Canceled'].includes(stateOf(found));

/** Azure goes on with what a killed deploy began, and only the outcome tells what to keep. */
function readSettled(arm: Arm, { id, apiVersion }: Place): Promise<Found | undefined> {
  const goal = `Azure to finish with ${nameIn(id)}`;
  return poll({ goal, timeout: '1h', remedy: 'Recover again when it has finished.' }, async () => {
    const found = await arm.get<Found>(id, apiVersion);
    const isSettled = stateOf(found) === 'Succeeded' || hasFailed(found);
    return isSettled ? found : new NotYet(`it is ${stateOf(found)}`);
  });
}

/** A backend saves the state only every 20 seconds, so an early kill can lose the drawn infra ID. */
async function refuseLostInfraId(arm: Arm, installConfig: InstallConfig): Promise<void> {
  for (const cluster of await findNamesakes(arm, installConfig)) {
    if ((await findMasters(arm, cluster)).length > 0) continue;
    throw new UserError(
      `The state has no infra ID, and the group ${cluster.group} holds an unfinished cluster of this name. If this stack began it, add \`infraID: ${cluster.infraID}\` to the cluster file and recover again. Otherwise it is another state's.`,
    );
  }
}

/** The values of one of the cluster's own blocks, if the state has it. */
function recorded(
  { blocks }: StackCluster<'azure-upi'>,
  state: readonly TerraformInstance[],
  block: string,
): { id: string; input?: { value?: string } | null } | undefined {
  return state.find(({ address }) => address === blocks[block])?.values as never;
}

function infraIdOf(
  cluster: StackCluster<'azure-upi'>,
  state: readonly TerraformInstance[],
): string | undefined {
  const { infraID, installConfig } = cluster.config;
  const drawn = recorded(cluster, state, 'infra_id');
  if (infraID || !drawn) return infraID;
  // In a state of release 0.1.0 the record's own ID is the ending.
  const ending = drawn.input?.value ?? drawn.id.slice(0, INFRA_ID_ENDING);
  return `${infraIdPrefix(installConfig.metadata.name)}-${ending}`;
}

/** Throws unless this state began what the cluster has in one of its groups. */
async function requireOwnBeginning(
  arm: Arm,
  cluster: StackCluster<'azure-upi'>,
  state: readonly TerraformInstance[],
  name: ClusterName,
): Promise<void> {
  if ((await findMasters(arm, name)).length > 0) {
    throw new UserError(
      `The cluster ${name.infraID} has masters, but this state did not create it, so nothing is adopted. If the file is a copy, give it another name and infraID. If the state is lost, restore it from a backup.`,
    );
  }
  // `terraform import` cannot work out the counts that follow from this step while it is missing.
  if (!recorded(cluster, state, 'installer') && (await marksOn(arm, name)).length > 0) {
    throw new UserError(
      `This state is empty and the group ${name.group} holds a part of the cluster ${name.infraID}, so nothing is adopted. Deploy once: that creates nothing, and says how to take over from a state that was lost. Then recover again.`,
    );
  }
  const mark = recorded(cluster, state, 'mark')?.id ?? '';
  const address = cluster.blocks.mark ?? '';
  await refuseOthersCluster(arm, name, [], { mark, address, predatesMarks: false });
}

/** Judges each group by one resource in it. The storage account comes long before the masters. */
async function requireOwnGroup(
  arm: Arm,
  cluster: StackCluster<'azure-upi'>,
  state: readonly TerraformInstance[],
  { address, values }: TerraformInstance,
): Promise<void> {
  const { blocks, config } = cluster;
  const isAccount = address === blocks['storage/account'];
  if (!isAccount && address !== blocks['network/nsg']) return;
  if (recorded(cluster, state, 'storage/account')) return;
  const infraID = infraIdOf(cluster, state);
  if (!infraID) return refuseLostInfraId(arm, config.installConfig);
  const named = isAccount
    ? credentialsGroupName(infraID, config.credentialsResourceGroupName)
    : clusterGroupName(infraID, config.installConfig.platform.azure.resourceGroupName);
  // Unlike the config, the plan knows a group that is given as a reference.
  const group = (values.resource_group_name as string | undefined) ?? named;
  await requireOwnBeginning(arm, cluster, state, { infraID, group });
}

/** Finds what an interrupted deploy created, and tells what is worth keeping. */
export function azureRecovery(cluster: StackCluster<'azure-upi'>): Recovery {
  const { installConfig, subscriptionId } = cluster.config;
  const { cloudName } = installConfig.platform.azure;
  const connect = (): Promise<Arm> => (connection ??= Arm.connect({ cloudName, subscriptionId }));
  let connection: Promise<Arm> | undefined;
  const broken = new Set<string>();
  let ownership = Promise.resolve();

  return {
    async isHealthy({ type, values }) {
      const arm = await connect();
      const place = placeOf(arm, type, values);
      // An association is made anew without harm.
      const found = place && !place.refersTo ? await readSettled(arm, place) : undefined;
      return found !== undefined && !hasFailed(found);
    },

    async locate(planned, state) {
      const arm = await connect();
      const infraID = infraIdOf(cluster, state);
      // Nothing is adopted unless every look-up of a round succeeds, so one of them can stop all.
      // In the plan's order, so that of two refusals the same one is always shown.
      await (ownership = ownership.then(() => requireOwnGroup(arm, cluster, state, planned)));

      const place = placeOf(arm, planned.type, planned.values);
      if (!place || (place.parent && !state.some(({ values }) => values.id === place.parent)))
        return undefined;
      const found = await readSettled(arm, place);
      if (!found) return undefined;
      if (place.refersTo) {
        const isAssociated = JSON.stringify(found)
          .toLowerCase()
          .includes(`"${place.refersTo.toLowerCase()}"`);
        return isAssociated ? (place.importId ?? place.id) : undefined;
      }
      const isOurs =
        place.parent ||
        planned.type === 'azurerm_role_assignment' ||
        (infraID && ownersOf(found.tags ?? found.properties?.metadata).includes(infraID));
      if (!isOurs) return undefined;
      if (!hasFailed(found)) return place.id;
      // The next deploy removes a machine that failed to start, and may renew its ignition files.
      if (planned.type === 'azurerm_linux_virtual_machine') return undefined;
      broken.add(place.id);
      return place.id;
    },

    isBroken: async (importId) => broken.has(importId),
  };
}
