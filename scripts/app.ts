/* eslint-disable @typescript-eslint/no-require-imports -- loading an app is running it */
import { join } from 'node:path';
import { workerData } from 'node:worker_threads';
import { bundleOf, canBundle, loadBundle, type Bundle } from './bundle/cache';
import { reportingFailure } from './support/run-main';
import { isMainAsShipped } from './synth/shipped-main';
import type * as StockApp from './synth/stock-app';

// The app goes on after this returns.
void reportingFailure(async () => {
  const ofParentThread = (workerData as { bundle: Bundle } | null)?.bundle;
  // An edited main.ts may read anything and join stacks, so it gets no shortcut.
  if (!ofParentThread && !(isMainAsShipped() && canBundle())) return void require('../main');
  const bundle = ofParentThread ?? (await bundleOf('scripts/synth/stock-app'));
  const { exports, keepCompiledCode } = loadBundle<typeof StockApp>(bundle, 'synth');
  const entry = join(require.resolve('openshift-cdktf/package.json'), '../bin/app.js');
  exports.run({ entry, bundle }, keepCompiledCode);
});
