import { Kubernetes } from '../../openshift/kubernetes';
import { RequestError } from '../../support/request';
import { fetchAdminLogin } from './admin-login';
import type { ClusterApi } from './cluster-api';

export type { Kubernetes };

const NO_ROUTE = 'A private endpoint needs a route to the VPC, and the right endpointType.';

/** Logs in as the administrator. */
export async function logIn(api: ClusterApi, endpointType: string): Promise<Kubernetes> {
  const explain = (error: RequestError): RequestError => {
    const { message, status } = error;
    if (status === undefined) return new RequestError(`${message}. ${NO_ROUTE}`);
    if (status !== 401 && status !== 403) return error;
    return new RequestError(`Cannot log in to cluster ${api.id}. ${message}`, status);
  };
  return new Kubernetes(await fetchAdminLogin(api, endpointType), { explain });
}
