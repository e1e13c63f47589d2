import { UserError } from '../../config/problems';
import { restoreKubeconfig, saveCredential } from '../project/credentials';

export function run(
  stack: string,
  { out, restore }: { out?: string; restore?: string },
): Promise<void> {
  if (restore === undefined) return saveCredential('kubeconfig', stack, out);
  if (out) throw new UserError('Give either --out or --restore.');
  return restoreKubeconfig(stack, restore);
}
