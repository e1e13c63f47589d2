import { rootCertificates } from 'node:tls';
import { EnvHttpProxyAgent } from 'undici';
import { fetchAdminLogin } from './admin-login';
import type { ClusterApi } from './cluster-api';
import { request, RequestError, type RequestOptions } from './request';

/** Calls the cluster's Kubernetes API at a path. */
export type Kubernetes = (path: string, options?: RequestOptions) => Promise<Buffer>;

const NO_ROUTE = 'A private endpoint needs a route to the VPC, and the right endpointType.';

/** Logs in as the administrator. */
export async function logIn(api: ClusterApi, endpointType: string): Promise<Kubernetes> {
  const { server, cert, key, ca } = await fetchAdminLogin(api, endpointType);
  const tls = { cert, key, ca: ca ? [ca, ...rootCertificates] : undefined };
  const dispatcher = new EnvHttpProxyAgent({ connect: tls, requestTls: tls });
  return (path, options) =>
    request(server + path, { ...options, dispatcher }).catch((error: unknown) => {
      if (!(error instanceof RequestError)) throw error;
      const { message, status } = error;
      if (status === undefined) throw new RequestError(`${message}. ${NO_ROUTE}`);
      if (status !== 401 && status !== 403) throw error;
      throw new RequestError(`Cannot log in to cluster ${api.id}. ${message}`, status);
    });
}
