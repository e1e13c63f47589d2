import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { clusterFiles } from '../../config/cluster-names';
import { mergedSource } from '../../config/inherit/merged-source';
import { restore, type Withheld } from '../../config/install-config/withheld';
import { nodeAt, valueOf } from '../../config/source/tree';
import { readYamlFile } from '../../config/source/yaml-file';

/** Reads the withheld values from the cluster file with what it extends, or from an install-config. */
export function restoreWithheld<Config extends Withheld>(config: Config, file?: string): Config {
  if (!file) return config;
  const { root } = mergedSource(readYamlFile(inAnySubfolder(file)));
  return restore(config, valueOf(nodeAt(root, ['installConfig']) ?? root) as Withheld);
}

/** The output names a cluster file without its subfolder. */
function inAnySubfolder(file: string): string {
  if (existsSync(file) || !existsSync(dirname(file))) return file;
  return clusterFiles(dirname(file)).find((found) => basename(found) === basename(file)) ?? file;
}
