import { UserError } from '../../../../config/problems';
import type { WaitForInstallInput } from '../../../../constructs/azure/step-inputs';
import { Arm } from '../arm';
import { requireRecord, writeRecord } from '../install-record';
import { InstallStore } from '../install-store';
import { InstallerFailure } from '../../../openshift/installer';
import { refuseChangedSecrets } from '../installer/built-in-secrets';
import { waitFor } from '../installer/wait';

export async function run(input: WaitForInstallInput): Promise<void> {
  const arm = await Arm.connect(input.store);
  const store = new InstallStore(arm, input.store);
  const record = await requireRecord(arm, input.store);
  if (!record.installed) {
    refuseChangedSecrets(input.secretSources, record);
    if (input.hasOwnDns) {
      console.log(
        `The install ends only when *.apps.${input.domain} points to the router. Fetch the kubeconfig, and create that record once this shows an address:\n  oc -n openshift-ingress get service router-default`,
      );
    }
    try {
      // The installer adds the router's certificate authority.
      await store.write('kubeconfig', await waitFor('install-complete', input, store));
    } catch (error) {
      if (!(error instanceof InstallerFailure)) throw error;
      throw new UserError(
        `${error.message}\nThe control plane is running. Fetch the kubeconfig with the kubeconfig command and look at \`oc get clusteroperators\`. Deploy again to go on waiting.`,
      );
    }
    await writeRecord(arm, input.store, { ...record, installed: true });
  }
  await store.remove('metadata.json');
  console.log('The cluster is installed. The kubeconfig command fetches its credentials.');
}
