import { InstallFolder } from '../../scripts/openshift/folder';
import { replaceInfraId } from '../../scripts/openshift/infra-id';
import { scratchFolder } from '../support/scratch';

const STATE = '.openshift_install_state.json';
const KEY = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)).toString('base64');

/** What `create manifests` leaves if it draws this ID. */
function filesOf(id: string) {
  const manifests = {
    'manifests/infrastructure.yml': `infrastructureName: ${id}\nnote: "größer"\nkey: ${KEY}\n`,
    'openshift/machineset.yaml': `image: gallery_${id.replaceAll('-', '_')}/images/${id}-gen2\n`,
    'openshift/secret.yaml': `prefix: ${btoa(id)}\ngroup: ${btoa(`${id}-rg`)}\n`,
  };
  const FileList = Object.entries(manifests).map(([Filename, text]) => ({
    Filename,
    Data: Buffer.from(text).toString('base64'),
  }));
  const state = { '*installconfig.ClusterID': { InfraID: id }, '*manifests.All': { FileList } };
  return { ...manifests, [STATE]: JSON.stringify(state) };
}

test.each(['abc', 'my-demo-x7k2p', 'the-longest-infra-id-of-all'])(
  'the files become those of an installer that drew %s',
  (id) => {
    const folder = new InstallFolder(scratchFolder(filesOf('my-demo-9zq4w')));
    replaceInfraId(folder, id);
    const files = [STATE, ...folder.manifests()].map((file) => [file, folder.read(file)]);
    expect(Object.fromEntries(files)).toEqual(filesOf(id));
  },
);
