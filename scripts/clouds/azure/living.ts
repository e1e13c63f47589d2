/* eslint-disable @typescript-eslint/no-require-imports -- few plans need the cluster's API here */
import { ISSUER_CONTAINER } from '../../../config/azure-upi/credentials';
import { INSTALL_CONTAINER, MASTERS, nameIn, nicName } from '../../../config/azure-upi/names';
import type { LivingInput, SeenLiving } from '../../../constructs/azure/living-inputs';
import type { ClusterRef, StoreRef } from '../../../constructs/azure/step-inputs';
import { API } from './api-versions';
import type { Arm } from './arm';
import { accountIdOf, readRecord } from './install-record';
import { findVm } from './machines';

type Cluster = ClusterRef & LivingInput;

const NOTHING: SeenLiving = { refusals: {}, masterIgnition: '' };

const REBUILD_GUIDE = 'See "Rebuild a lost master" in docs/azure-upi-changes.md.';

const stillThere = (name: string): string =>
  `${name} exists in Azure, and this deploy would make it anew, which only a destroy may lead to. Undo any edit of where it belongs, and plan again without -replace. If it is tainted or missing from the state, run the command recover.`;

/** Azure now and then fails to report what is there. */
const twice = async <Found>(ask: () => Promise<Found>): Promise<Found> => (await ask()) ?? ask();

/** A cluster of release 0.1.0 has its account in its own group. */
async function findStore(arm: Arm, cluster: Cluster): Promise<StoreRef> {
  const store = { ...cluster, storageAccount: cluster.installAccount };
  const former = { ...store, credentialsGroup: cluster.group };
  const exists = (ref: StoreRef): Promise<unknown> =>
    twice(() => arm.get(accountIdOf(arm, ref), API.storage));
  return (await exists(store)) || !(await exists(former)) ? store : former;
}

/** The names of the groups, accounts, containers and masters' interfaces that exist. */
async function livingParts(arm: Arm, cluster: Cluster, store: StoreRef): Promise<string[]> {
  type Place = readonly [id: string, apiVersion: string];
  const storage = (storageAccount: string, container: string): Place[] => {
    const id = accountIdOf(arm, { ...store, storageAccount });
    return [id, `${id}/blobServices/default/containers/${container}`].map((one) => [
      one,
      API.storage,
    ]);
  };
  const nics = MASTERS.map((master) => nicName(`${cluster.infraID}-${master}`));
  const places: Place[] = [
    ...[store.group, store.credentialsGroup].map((one): Place => [arm.groupId(one), API.resources]),
    ...storage(cluster.installAccount, INSTALL_CONTAINER),
    ...(cluster.issuerAccount ? storage(cluster.issuerAccount, ISSUER_CONTAINER) : []),
    ...nics.map((nic): Place => [
      arm.resourceId(cluster.group, 'Microsoft.Network/networkInterfaces', nic),
      API.network,
    ]),
  ];
  const found = await Promise.all(places.map((place) => twice(() => arm.get(...place))));
  return places.filter((_, position) => found[position]).map(([id]) => nameIn(id));
}

function adviceOnLoss(lost: readonly string[]): string {
  const names = lost.join(', ');
  if (lost.length === MASTERS.length) {
    return 'All masters read as missing. If they are there, check the credentials and plan again. Otherwise restore their VMs in Azure. Only if that fails, destroy the cluster, which loses all that it holds, and deploy again.';
  }
  return lost.length === 1
    ? `${names} has vanished, and a new machine cannot join etcd by itself. Set rebuildMasters: [${names}] and deploy, which replaces its etcd member.`
    : `${names} have vanished, so etcd has no quorum. First restore it from a backup on the master that is left.`;
}

/** A rebuild is judged with the kubeconfig, so its storage must come back in a deploy of its own. */
const adviceOnStorage = ({ installAccount, ignitionStep }: Cluster): string =>
  `rebuildMasters needs the kubeconfig, but the storage account ${installAccount} or its container is lost. Restore it in Azure. Only if that fails, run terraform apply -target=${ignitionStep} in the stack's folder, which makes it anew, and give it a copy with the command kubeconfig <stack> --restore <file>. Then deploy again.`;

/** Decides what no deploy may create or replace. Until bootstrap has completed, that is nothing. */
export async function lookAtLiving(arm: Arm, cluster: Cluster): Promise<SeenLiving> {
  const finding = findStore(arm, cluster);
  const [store, record, parts, ...found] = await Promise.all([
    finding,
    finding.then((ref) => twice(() => readRecord(arm, ref))),
    finding.then((ref) => livingParts(arm, cluster, ref)),
    ...MASTERS.map((master) => twice(() => findVm(arm, cluster, master))),
  ]);
  const vms = found.filter((vm) => vm !== undefined);
  const isBootstrapped = record
    ? record.bootstrapped
    : vms.length > 0 && !(await findVm(arm, cluster, 'bootstrap'));
  if (!isBootstrapped) return NOTHING;

  const living = [...parts, ...vms.map(({ name }) => name)];
  const refusals = Object.fromEntries(living.map((name) => [name.toLowerCase(), stillThere(name)]));
  // Terraform does not record a VM whose creation failed, and recover does not adopt it.
  for (const { name } of vms.filter((vm) => vm.properties.provisioningState === 'Failed')) {
    refusals[name.toLowerCase()] +=
      ' If it is a rebuilt machine that never started, delete it and its disk in Azure, and deploy again.';
  }
  const lost = MASTERS.filter((_, position) => !found[position]);
  if (lost.length === 0) return { ...NOTHING, refusals };

  const isAskedFor = vms.length > 0 && lost.every((name) => cluster.rebuildMasters.includes(name));
  const { planRebuild } = require('./rebuild') as typeof import('./rebuild');
  const { refusal, masterIgnition = '' } =
    isAskedFor && parts.includes(INSTALL_CONTAINER)
      ? await planRebuild(arm, store, { lost, vms, installed: record?.masterIgnition })
      : { refusal: isAskedFor ? adviceOnStorage(cluster) : adviceOnLoss(lost) };
  for (const name of refusal ? lost : [])
    refusals[`${cluster.infraID}-${name}`.toLowerCase()] = `${refusal} ${REBUILD_GUIDE}`;
  return { refusals, masterIgnition };
}
