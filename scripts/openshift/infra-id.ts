import type { InstallFolder } from './folder';

const INSTALLER_STATE = '.openshift_install_state.json';
const BASE64 = /[A-Za-z0-9+/]{8,}={0,2}/g;

/** Applies an edit to a text, and to every text that it holds in base64, however deep. */
function editThroughBase64(text: string, edit: (text: string) => string): string {
  return edit(text).replace(BASE64, (encoded) => {
    // Latin-1 keeps every byte, also of what only looks like base64.
    const decoded = Buffer.from(encoded, 'base64').toString('latin1');
    const edited = editThroughBase64(decoded, edit);
    return edited === decoded ? encoded : Buffer.from(edited, 'latin1').toString('base64');
  });
}

/**
 * No release takes an infra ID, so this replaces the one that `create manifests` drew. It is in the
 * manifests and the state as it is, with underscores for names that allow no hyphen, and in base64.
 */
export function replaceInfraId(folder: InstallFolder, infraID: string): void {
  type State = { '*installconfig.ClusterID'?: { InfraID?: string } };
  const state = JSON.parse(folder.read(INSTALLER_STATE)) as State;
  const drawn = state['*installconfig.ClusterID']?.InfraID;
  // The caller checks the installer's output, and so reports a state of another format.
  if (!drawn) return;
  const underscored = (id: string): string => id.replaceAll('-', '_');
  const replace = (text: string): string =>
    text.replaceAll(drawn, infraID).replaceAll(underscored(drawn), underscored(infraID));
  for (const file of [INSTALLER_STATE, ...folder.manifests()]) {
    folder.write(file, editThroughBase64(folder.read(file), replace));
  }
}
