import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../scratch';

const VERSION = '2.5.0';

/** A filesystem mirror in which Terraform and OpenTofu find `script` as ibm-cloud/ibm. */
export function writeMirror(script: string) {
  const platform = `${process.platform}_${process.arch === 'x64' ? 'amd64' : process.arch}`;
  const paths = ['registry.terraform.io', 'registry.opentofu.org'].map(
    (host) => `${host}/ibm-cloud/ibm/${VERSION}/${platform}/terraform-provider-ibm_v${VERSION}`,
  );
  const folder = scratchFolder(Object.fromEntries(paths.map((path) => [path, script])));
  for (const path of paths) chmodSync(join(folder, path), 0o755);
  return folder;
}
