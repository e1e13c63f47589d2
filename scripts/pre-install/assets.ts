import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { MANIFEST_PATH, manifestFiles } from '../../config/pre-install/manifests';
import { metadataJson } from '../../config/pre-install/metadata';
import { UserError } from '../../config/problems';
import type { StackCluster } from '../project/named-stack';
import { readIfThere } from '../project/stack-output';

type Files = Readonly<Record<string, string>>;

/** Where the installer's own files name their cluster. */
const INFRA_ID_IN = {
  'metadata.json': /"infraID":\s*"([^"]+)"/,
  'manifests/cluster-infrastructure-02-config.yml': /^\s*infrastructureName: "?([\w-]+)/m,
};

function refuseAnotherClustersFolder(out: string, infraID: string): void {
  for (const [path, pattern] of Object.entries(INFRA_ID_IN)) {
    const other = pattern.exec(readIfThere(join(out, path)) ?? '')?.[1];
    if (other === undefined || other === infraID) continue;
    throw new UserError(
      `${join(out, path)} is for the cluster ${other}, not ${infraID}. Choose another folder, or set infraID: ${other} if it is the same cluster.`,
    );
  }
}

/** Those that differ, and surplus manifests, from which the installer would build machines. */
function filesInTheWay(out: string, files: Files): string[] {
  const folder = join(out, 'openshift');
  const hasManifests = Object.keys(files).some((path) => MANIFEST_PATH.test(path));
  const manifests = (hasManifests && existsSync(folder) ? readdirSync(folder) : [])
    .map((name) => `openshift/${name}`)
    .filter((path) => MANIFEST_PATH.test(path));
  return [...new Set([...Object.keys(files), ...manifests])].filter((path) => {
    const present = readIfThere(join(out, path));
    return present !== undefined && present !== files[path];
  });
}

function writeFiles(out: string, files: Files): void {
  const inTheWay = filesInTheWay(out, files);
  const kept = inTheWay.length > 0 ? mkdtempSync(join(out, 'replaced-')) : '';
  for (const path of inTheWay) {
    renameSync(join(out, path), join(kept, basename(path)));
    console.log(`Moved the earlier ${join(out, path)} to ${kept}`);
  }
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(out, path)), { recursive: true });
    writeFileSync(join(out, path), text);
    console.log(`Wrote ${join(out, path)}`);
  }
}

export function writeAssets({ stack, config }: StackCluster<'pre-install'>, out: string): void {
  const metadata = metadataJson(config);
  if (!metadata && config.platform !== 'ibmcloud') {
    throw new UserError(
      `metadata.json needs the cluster's UUID. Add clusterID to the file of ${stack}.`,
    );
  }
  try {
    refuseAnotherClustersFolder(out, config.infraID);
    writeFiles(out, metadata ? { 'metadata.json': metadata } : manifestFiles(config));
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new UserError(`Cannot write to ${out}: ${error.message}`);
  }
  const group = config.installConfig.platform.azure?.resourceGroupName;
  if (group) {
    console.log(
      `With this file, openshift-install destroy cluster deletes all of the group ${group}. Deploying ${stack} checks that it holds nothing else.`,
    );
  }
}
