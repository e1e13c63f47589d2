import { restore, type Withheld } from '../../config/install-config/withheld';
import { nodeAt, valueOf } from '../../config/source/tree';
import { readYamlFile } from '../../config/source/yaml-file';

/** Reads the withheld values from the cluster file, or from the install-config that it names. */
export function restoreWithheld<Config extends Withheld>(config: Config, file?: string): Config {
  if (!file) return config;
  const root = readYamlFile(file);
  return restore(config, valueOf(nodeAt(root, ['installConfig']) ?? root) as Withheld);
}
