const { createHash } = require('node:crypto');
const { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const { dirname, join } = require('node:path');

// Lets a checkout require its TypeScript. General-purpose runners also inspect every file of every
// package, which doubles the time of a synth.
const packageFile = require.resolve('esbuild/package.json');
const cache = join(dirname(packageFile), '../.cache/openshift-cdktf');
const options = {
  loader: 'ts',
  format: 'cjs',
  target: 'node20',
  tsconfigRaw: readFileSync(join(__dirname, '../tsconfig.json'), 'utf8'),
};
const recipe = require(packageFile).version + JSON.stringify(options);

require.extensions['.ts'] = (loading, file) => {
  const source = readFileSync(file, 'utf8');
  // Named by content, so an edit can never meet a stale build.
  const built = join(cache, createHash('sha256').update(recipe).update(source).digest('hex'));
  if (!existsSync(built)) {
    const { code } = require('esbuild').transformSync(source, { ...options, sourcefile: file });
    mkdirSync(cache, { recursive: true });
    // Steps start side by side, and none may read half a file.
    writeFileSync(`${built}.${process.pid}`, code);
    renameSync(`${built}.${process.pid}`, built);
  }
  loading._compile(readFileSync(built, 'utf8'), file);
};
