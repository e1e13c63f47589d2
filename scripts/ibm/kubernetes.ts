import { rootCertificates } from 'node:tls';
import { EnvHttpProxyAgent } from 'undici';
import { UserError } from '../../config/problems';
import type { ClusterTarget } from '../../constructs/ibm/step-inputs';
import { fetchAdminLogin } from './admin-login';
import type { ClusterApi } from './cluster-api';
import { request, RequestError, type RequestOptions } from './request';
import { waitFor } from './wait';

/** Calls the cluster's Kubernetes API at a path. */
export type Kubernetes = (path: string, options?: RequestOptions) => Promise<Buffer>;

/** Logs in as the administrator, and waits until the master answers. */
export async function logIn(api: ClusterApi, target: ClusterTarget): Promise<Kubernetes> {
  try {
    const { server, cert, key, ca } = await fetchAdminLogin(api, target.endpointType);
    const tls = { cert, key, ca: ca ? [ca, ...rootCertificates] : undefined };
    const dispatcher = new EnvHttpProxyAgent({ connect: tls, requestTls: tls });
    const call: Kubernetes = (path, options) => request(server + path, { ...options, dispatcher });
    const goal = 'a login to the cluster (a private endpoint needs a route to the VPC)';
    await waitFor(goal, target.timeouts.checks, async () => {
      await call('/api', { retries: 0 });
      return undefined;
    });
    return call;
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    throw new UserError(`Cannot log in to cluster ${api.id}. ${error.message}`);
  }
}
