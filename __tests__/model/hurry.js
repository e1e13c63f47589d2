// Preloaded into the product's processes. Their pauses pass at once, and their clock moves on instead.
const timers = require('node:timers/promises');

const { setTimeout: sleep } = timers;
const { now } = Date;
const LONG_PAUSE_MS = 20_000;
let skippedMs = 0;

Date.now = () => now() + skippedMs;
timers.setTimeout = (ms, ...rest) => {
  // Pauses grow this long only when nothing happens, so that wait soon runs into its time-out.
  skippedMs += ms < LONG_PAUSE_MS ? ms : 600_000;
  return sleep(Math.min(ms, 60), ...rest);
};
