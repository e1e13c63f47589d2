import { App } from 'cdktf';
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Cluster } from '../config/cluster-file';
import { fieldValues } from '../config/fields';
import { kindNamed } from '../config/kinds';
import { PROJECT_DIR, SEPARATE_STACKS } from '../constructs/core/context';
import { addCluster } from './kinds';
import { FIELDS_FILE, PROJECT_LOCK_FILE, STACK_LOCK_FILE, type FieldsFile } from './output-files';

export interface SynthTarget {
  readonly outdir: string;
  /** The folder that holds cdktf.json. Defaults to the working directory. */
  readonly projectDir?: string;
}

/** Writes one Terraform stack per cluster. */
export function synthesize(
  clusters: readonly Cluster[],
  { outdir, projectDir = '.' }: SynthTarget,
): void {
  mkdirSync(outdir, { recursive: true });
  const context = { [PROJECT_DIR]: projectDir, [SEPARATE_STACKS]: true };
  withoutTokenTraces(() => {
    const app = new App({ outdir, stackTraces: false, context });
    for (const cluster of clusters) addCluster(app, cluster);
    app.synth();
  });

  const lockFile = join(projectDir, PROJECT_LOCK_FILE);
  for (const { stack, kind, config } of clusters) {
    const folder = join(outdir, 'stacks', stack);
    const values = fieldValues(kindNamed(kind).fields, config).map(
      ({ path, value }) => [path, value] as const,
    );
    const fields: FieldsFile = { kind, fields: Object.fromEntries(values) };
    writeFileSync(join(folder, FIELDS_FILE), JSON.stringify(fields, null, 2));
    if (existsSync(lockFile)) copyFileSync(lockFile, join(folder, STACK_LOCK_FILE));
  }
}

/** cdktf formats a stack trace for each reference, a fifth of a synth. Errors keep theirs. */
function withoutTokenTraces(work: () => void): void {
  const usual = Error.prepareStackTrace;
  Error.prepareStackTrace = (holder: object, frames) =>
    holder instanceof Error ? [holder, ...frames].map(String).join('\n    at ') : '';
  try {
    work();
  } finally {
    Error.prepareStackTrace = usual;
  }
}
