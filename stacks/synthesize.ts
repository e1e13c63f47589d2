import { App, type IManifest } from 'cdktf';
import { mkdirSync } from 'node:fs';
import type { Cluster } from '../config/cluster-file';
import { PROJECT_DIR } from '../constructs/core/context';
import { addCluster, type StackSource } from './kinds';
import { resolveBlocksOnce } from './resolve-once';

export interface SynthTarget {
  readonly outdir: string;
  /** The folder that holds cdktf.json. Defaults to the working directory. */
  readonly projectDir?: string;
}

/** Writes one Terraform stack per cluster, for a program that is not the project's app. */
export function synthesize(
  clusters: readonly Cluster[],
  { outdir, projectDir = '.' }: SynthTarget,
): void {
  mkdirSync(outdir, { recursive: true });
  const app = new App({ outdir, stackTraces: false, context: { [PROJECT_DIR]: projectDir } });
  for (const cluster of clusters) addCluster(app, cluster);
  app.synth();
}

/** Writes one stack in an app of its own, without the search for references. Gives its manifest. */
export function synthesizeAlone(source: StackSource): IManifest {
  const app = new App();
  const stack = addCluster(app, source);
  resolveBlocksOnce(stack);
  stack.synthesizer.synthesize({ outdir: app.outdir, manifest: app.manifest });
  return app.manifest.buildManifest();
}
