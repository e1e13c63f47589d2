import { UserError } from '../../../../config/problems';
import { Kubernetes, type ClientOptions } from '../../../openshift/kubernetes';
import type { InstallStore } from '../install-store';

const PROBE_MS = 10_000;

/** Logs in as the administrator, and fails at once if the API is out of reach. */
export async function connect(store: InstallStore, options?: ClientOptions): Promise<Kubernetes> {
  const kubeconfig = await store.read('kubeconfig');
  if (!kubeconfig) {
    throw new UserError(
      `The administrator's kubeconfig is lost. Upload one to ${store.blob('kubeconfig').url}.`,
    );
  }
  const kubernetes = Kubernetes.fromKubeconfig(kubeconfig, options);
  await kubernetes.call('/api', { retries: 0, timeoutMs: PROBE_MS });
  return kubernetes;
}
