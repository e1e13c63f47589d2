import { UserError } from '../../../config/problems';
import { toYaml } from '../../openshift/yaml';
import type { StackCluster } from '../../project/named-stack';
import { fetchAdminLogin } from './admin-login';
import { ClusterApi } from './cluster-api';
import { findCluster } from './find-cluster';
import { IbmSession } from './session';

/** A self-contained kubeconfig for the administrator. It needs the API key, and no state. */
export async function fetchKubeconfig({
  config,
  stack,
}: StackCluster<'ibm-roks'>): Promise<string> {
  const { name, region, endpointType } = config;
  const session = new IbmSession(region);
  const found = await findCluster(session, name);
  if (!found) {
    throw new UserError(
      `This API key sees no cluster ${name} in ${region}. To create it: npx cdktf deploy ${stack}`,
    );
  }
  const target = { region, resourceGroupId: found.resourceGroup, clusterId: found.id };
  const login = await fetchAdminLogin(new ClusterApi(target, session), endpointType);
  const user = `admin/${name}`;
  const cluster = {
    server: login.server,
    'certificate-authority-data': login.ca && btoa(login.ca),
  };
  const credentials = {
    'client-certificate-data': btoa(login.cert),
    'client-key-data': btoa(login.key),
  };
  return toYaml({
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name, cluster }],
    users: [{ name: user, user: credentials }],
    contexts: [{ name, context: { cluster: name, user, namespace: 'default' } }],
    'current-context': name,
  });
}
