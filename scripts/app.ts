/* eslint-disable @typescript-eslint/no-require-imports -- loading an app is running it */
import { runMain } from './support/run-main';
import { canBundle, runBundle } from './synth/bundle';
import { isMainAsShipped } from './synth/shipped-main';

// An edited main.ts may read anything and join stacks, so it gets no shortcut.
if (isMainAsShipped() && canBundle()) runMain(runBundle);
else runMain(() => void require('../main'));
