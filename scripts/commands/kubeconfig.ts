/* eslint-disable @typescript-eslint/no-require-imports -- a command loads only the SDK it uses */
import { UserError } from '../../config/problems';
import { writeCredentialFile } from '../support/credential-file';
import { namedCluster } from '../support/named-cluster';

export async function run(stack: string, options: { out?: string }): Promise<void> {
  const cluster = namedCluster(stack);
  const out = options.out ?? `state/${stack}.kubeconfig`;
  if (cluster.kind === 'ibm-roks') {
    const { fetchKubeconfig } =
      require('../clouds/ibm/access') as typeof import('../clouds/ibm/access');
    writeCredentialFile(out, await fetchKubeconfig(cluster));
  } else if (cluster.kind === 'azure-upi') {
    const { fetchAdminAccess } =
      require('../clouds/azure/access') as typeof import('../clouds/azure/access');
    const { kubeconfig, kubeadminPassword } = await fetchAdminAccess(cluster);
    writeCredentialFile(out, kubeconfig);
    writeCredentialFile(`${out}.kubeadmin-password`, kubeadminPassword);
  } else {
    throw new UserError(`${stack} only prepares a cluster: the installer holds its kubeconfig.`);
  }
}
