// Makes stack traces name TypeScript lines. Node's own --enable-source-maps would parse the maps of
// all packages at every start, whereas this costs nothing until an error's trace is read.
module.exports = (retrieveFile) => {
  let wrapCallSite;
  const prepareStackTrace = (holder, frames) => {
    // cdktf keeps a trace for every reference, which would take a fifth of a synth.
    if (!(holder instanceof Error)) return '';
    // Proxy agents make such an error to learn their caller, and reading a bundle's map takes a second.
    if (!holder.message) return [holder, ...frames].join('\n    at ');
    if (!wrapCallSite) {
      const maps = require('source-map-support');
      maps.install({ retrieveFile, handleUncaughtExceptions: false });
      Error.prepareStackTrace = prepareStackTrace;
      wrapCallSite = maps.wrapCallSite;
    }
    return [holder, ...frames.map((frame) => wrapCallSite(frame))].join('\n    at ');
  };
  Error.prepareStackTrace = prepareStackTrace;
};
