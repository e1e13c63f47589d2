import { join } from 'node:path';
import { compare } from '../../scripts/review/compare';
import { readOutput } from '../../scripts/review/side-sources';
import { scratchFolder, type Files } from '../support/scratch';
import { edited, synthFolder, type ClusterFile, type Edit } from '../support/synth';

/** The output for cluster files by stack name. */
export function sideOf(clusters: Files, others: Files = {}) {
  const files = Object.entries(clusters).map(([stack, file]) => [`clusters/${stack}.yaml`, file]);
  const folder = scratchFolder({ ...Object.fromEntries(files), ...others });
  synthFolder(folder);
  return { stacks: readOutput(join(folder, 'cdktf.out')), notes: [] };
}

export function reviewOf(file: ClusterFile, change: Edit) {
  return compare(sideOf({ demo: file }), sideOf({ demo: edited(file, change) }));
}
