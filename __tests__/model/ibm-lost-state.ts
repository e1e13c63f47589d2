import type { Cloud } from '../support/ibm';
import { STACK } from './deploy';
import type { ClusterFile, Remedy } from './world';

function overwrite(file: ClusterFile, contents: ClusterFile) {
  for (const key of Object.keys(file)) Reflect.deleteProperty(file, key);
  Object.assign(file, contents);
}

/** A state is rebuilt from the file as it was last deployed and from the marks, so this keeps both. */
export class LastDeploy {
  /** Whether nothing has run since. */
  isLatest = false;
  private file: ClusterFile;
  private labels = new Map<string, Record<string, string>>();

  constructor(private readonly cloud: Cloud) {}

  note(file: ClusterFile) {
    this.isLatest = true;
    this.file = structuredClone(file);
    this.labels = new Map(this.cloud.cluster().pools.map(({ id, labels }) => [id, { ...labels }]));
  }

  readonly recovery: Remedy = {
    says: new RegExp(`recover ${STACK} --lost-state`),
    follow: async ([words], { file, command }) => {
      const edited = { ...file };
      for (const pool of this.cloud.cluster().pools) {
        pool.labels = this.labels.get(pool.id) ?? pool.labels;
      }
      overwrite(file, this.file);
      await command(...words.split(' '), '--yes');
      overwrite(file, edited);
    },
  };
}
