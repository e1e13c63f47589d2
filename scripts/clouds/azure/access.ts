import type { ClusterOf } from '../../../config/cluster-file';
import { UserError } from '../../../config/problems';
import { instancesOf, Terraform } from '../../support/terraform';
import { Arm } from './arm';
import { InstallStore } from './install-store';

type AzureCluster = ClusterOf<'azure-upi'>;

export interface AdminAccess {
  readonly kubeconfig: string;
  readonly kubeadminPassword: string;
}

/** The state only says where the files are. Reading them takes a role in Azure. */
async function openStore(cluster: AzureCluster): Promise<InstallStore> {
  const state = instancesOf(await (await Terraform.open(cluster)).state());
  const account = state.find(({ type }) => type === 'azurerm_storage_account');
  if (!account)
    throw new UserError(`${cluster.stack} is not deployed: its state has no storage account.`);
  const [, , subscriptionId = '', , group = '', , , , storageAccount = ''] = String(
    account.values.id,
  ).split('/');
  const { cloudName } = cluster.config.installConfig.platform.azure;
  const ref = { cloudName, subscriptionId, group, storageAccount };
  return new InstallStore(await Arm.connect(ref), ref, false);
}

export async function fetchAdminAccess(cluster: AzureCluster): Promise<AdminAccess> {
  const store = await openStore(cluster);
  const [kubeconfig, kubeadminPassword] = await Promise.all([
    store.require('kubeconfig'),
    store.require('kubeadmin-password'),
  ]);
  return { kubeconfig, kubeadminPassword };
}

export async function fetchSshKey(cluster: AzureCluster): Promise<string> {
  if (cluster.config.installConfig.sshKey) {
    throw new UserError(`${cluster.stack} has an sshKey of yours, so no key was generated.`);
  }
  return (await openStore(cluster)).require('ssh-key');
}
