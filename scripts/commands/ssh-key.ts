import { UserError } from '../../config/problems';
import { fetchSshKey } from '../clouds/azure/access';
import { writeCredentialFile } from '../support/credential-file';
import { namedCluster } from '../support/named-cluster';

export async function run(stack: string, options: { out?: string }): Promise<void> {
  const cluster = namedCluster(stack);
  if (cluster.kind !== 'azure-upi') {
    throw new UserError(
      `${stack} is of kind ${cluster.kind}. Only azure-upi generates an SSH key.`,
    );
  }
  writeCredentialFile(options.out ?? `state/${stack}.ssh-key`, await fetchSshKey(cluster));
}
