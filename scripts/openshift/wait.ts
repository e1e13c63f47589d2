import { inInstallFolder, type FolderOwner } from './folder';
import type { Installer } from './installer';

export type Stage = 'bootstrap-complete' | 'install-complete';

export interface WaitedCluster extends FolderOwner {
  readonly kubeconfig: string;
  readonly password: string;
  readonly metadata: string;
}

/** Runs `wait-for`. Returns the kubeconfig as the installer left it. */
export function waitForStage(
  installer: Installer,
  stage: Stage,
  cluster: WaitedCluster,
): Promise<string> {
  return inInstallFolder(cluster, async (folder) => {
    folder.write('auth/kubeconfig', cluster.kubeconfig);
    folder.write('auth/kubeadmin-password', cluster.password);
    folder.write('metadata.json', cluster.metadata);
    await installer.run(`wait-for ${stage}`, folder.path, { secrets: [cluster.password.trim()] });
    return folder.read('auth/kubeconfig');
  });
}
