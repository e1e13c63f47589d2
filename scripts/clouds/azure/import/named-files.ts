import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { certificatesIn } from '../../../../config/install-config/certificates';
import { InputError } from '../../../../config/problems';
import { readTextFile } from '../../../../config/source/text-file';
import type { Contents } from './convert';
import type { Variables } from './variables';

const publicKeysIn = (text: string): string[] => text.match(/^(ssh|ecdsa|sk)-\S+ \S.*/gm) ?? [];

/** Takes only public keys and certificates, so that naming the wrong file prints no secret. */
export function readNamedFiles(
  variables: Variables,
  tfvars: string,
): { contents: Contents; notes: string[] } {
  const notes: string[] = [];
  function read(
    variable: 'openshift_ssh_key' | 'openshift_additional_trust_bundle',
    field: keyof Contents,
    what: string,
    extract: (text: string) => string[],
  ): Contents {
    const written = variables[variable];
    if (!written) return {};
    // The variable may also hold the text itself.
    let found = extract(written);
    try {
      const file = resolve(dirname(tfvars), written.replace(/^~(?=\/)/, homedir));
      if (found.length === 0) found = extract(readTextFile(file));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
    if (found.length > 0) return { [field]: found.map((part) => part.trim()).join('\n') };
    notes.push(
      `${variable} is not carried over: it names no readable file with a ${what}. Paste one as \`installConfig.${field}\`.`,
    );
    return {};
  }

  const contents = {
    ...read('openshift_ssh_key', 'sshKey', 'public key', publicKeysIn),
    ...read(
      'openshift_additional_trust_bundle',
      'additionalTrustBundle',
      'certificate',
      certificatesIn,
    ),
  };
  return { contents, notes };
}
