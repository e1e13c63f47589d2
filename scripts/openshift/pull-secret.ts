import { isMapping } from '../../config/mapping';
import { UserError } from '../../config/problems';
import { readTextFile } from '../../config/source/text-file';

const PULL_SECRET_VARIABLE = 'OPENSHIFT_PULL_SECRET';

/** From the install-config, else from a file, else from the environment. */
export function pullSecretOf({ pullSecret }: { pullSecret?: string }, file?: string): string {
  const [source, text] = pullSecret
    ? ['installConfig.pullSecret', pullSecret]
    : file
      ? [file, readTextFile(file)]
      : [PULL_SECRET_VARIABLE, process.env[PULL_SECRET_VARIABLE]];
  const remedy = 'Get it from https://console.redhat.com/openshift/install/pull-secret.';
  if (!text?.trim()) {
    throw new UserError(
      `There is no pull secret. Set ${PULL_SECRET_VARIABLE} or pullSecretFile. ${remedy}`,
    );
  }
  try {
    const parsed: unknown = JSON.parse(text);
    if (isMapping(parsed) && isMapping(parsed.auths)) return JSON.stringify(parsed);
  } catch {
    // The parser's message would quote the secret.
  }
  throw new UserError(`${source} is not a pull secret, which is JSON with "auths". ${remedy}`);
}
