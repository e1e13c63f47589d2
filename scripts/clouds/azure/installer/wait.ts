import type { WaitInput } from '../../../../constructs/azure/step-inputs';
import { Installer } from '../../../openshift/installer';
import { waitForStage, type Stage } from '../../../openshift/wait';
import type { InstallStore } from '../install-store';

/** Waits with the stored credentials. Returns the kubeconfig as the installer left it. */
export async function waitFor(
  stage: Stage,
  input: WaitInput,
  store: InstallStore,
): Promise<string> {
  const [installer, kubeconfig, password, metadata] = await Promise.all([
    Installer.open(input.installer),
    store.require('kubeconfig'),
    store.require('kubeadmin-password'),
    store.require('metadata.json'),
  ]);
  const { subscriptionId: account, infraID } = input.store;
  return waitForStage(installer, stage, { account, infraID, kubeconfig, password, metadata });
}
