import { build, type Plugin } from 'esbuild';

/** Takes the same build of each package that Node does, to which our imports are `require` calls. */
const asRequired: Plugin = {
  name: 'as-required',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, ({ path, kind, importer, resolveDir }) =>
      kind === 'import-statement' && importer.endsWith('.ts')
        ? bundler.resolve(path, { kind: 'require-call', resolveDir })
        : undefined,
    );
  },
};

/** Writes a function that takes what Node gives a module, and gives the entry's exports. Returns the files it read. */
export async function writeBundle(root: string, entry: string, outfile: string): Promise<string[]> {
  const { metafile } = await build({
    // As the entry itself, a compiled module would spread its "use strict" over all packages.
    stdin: { contents: `module.exports = require(${JSON.stringify(entry)})`, resolveDir: root },
    absWorkingDir: root,
    outfile,
    bundle: true,
    platform: 'node',
    target: 'node20',
    plugins: [asRequired],
    tsconfigRaw: { compilerOptions: { useDefineForClassFields: false } },
    // A script has no loader for import().
    supported: { 'dynamic-import': false },
    // It also drops the modules' paths, so that the digest is the same in any folder.
    minify: true,
    // The SDKs tell some errors by the names of their classes.
    keepNames: true,
    legalComments: 'none',
    banner: { js: '(function (require, __filename, __dirname, module = {}) {' },
    footer: { js: 'return module.exports; })' },
    sourcemap: true,
    sourcesContent: false,
    metafile: true,
    logLevel: 'error',
  });
  return Object.keys(metafile.inputs).filter((file) => file !== '<stdin>');
}
