import { saveCredential } from '../project/credentials';

export function run(stack: string, { out }: { out?: string }): Promise<void> {
  return saveCredential('kubeconfig', stack, out);
}
