import type { ConsoleInput } from '../../../../constructs/ibm/step-inputs';
import { ClusterApi } from '../cluster-api';
import { logIn } from '../kubernetes';
import { waitFor } from '../../../support/wait';

export async function run({ enabled, ...target }: ConsoleInput): Promise<void> {
  const kubernetes = await logIn(new ClusterApi(target), target.endpointType);
  await waitFor('the console operator', target.timeouts.checks, async () => {
    const patched = await kubernetes.patch(
      { apiVersion: 'operator.openshift.io/v1', kind: 'Console', name: 'cluster' },
      { spec: { managementState: enabled ? 'Managed' : 'Removed' } },
    );
    return patched ? undefined : 'it is not installed yet';
  });
}
