import type { ConsoleInput } from '../../../../constructs/ibm/step-inputs';
import { ClusterApi } from '../cluster-api';
import { logIn } from '../kubernetes';
import { unlessStatus } from '../request';
import { waitFor } from '../wait';

export async function run({ enabled, ...target }: ConsoleInput): Promise<void> {
  const kubernetes = await logIn(new ClusterApi(target), target.endpointType);
  await waitFor('the console operator', target.timeouts.checks, async () => {
    const patched = await unlessStatus(
      404,
      kubernetes('/apis/operator.openshift.io/v1/consoles/cluster', {
        method: 'PATCH',
        isIdempotent: true,
        headers: { 'content-type': 'application/merge-patch+json' },
        body: JSON.stringify({ spec: { managementState: enabled ? 'Managed' : 'Removed' } }),
      }),
    );
    return patched ? undefined : 'it is not installed yet';
  });
}
