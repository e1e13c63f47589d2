/* eslint-disable @typescript-eslint/no-require-imports -- esbuild is needed only after a change */
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { workerData } from 'node:worker_threads';
import { digest } from '../../config/digest';
import { sortInputs, stateOf, wasEditedSince, type BundleInputs } from './bundle-inputs';
import type * as StockApp from './stock-app';

// Finding, reading and compiling some 900 modules takes most of a small synth. So they are joined
// into one file, which is kept with V8's compiled code until one of them changes.

const ROOT = join(__dirname, '../..');
const PACKAGES = join(dirname(require.resolve('esbuild/package.json')), '..');
const CACHE = join(PACKAGES, '.cache/openshift-cdktf/bundles');
const BUNDLES_KEPT = 10;

export interface Bundle {
  readonly folder: string;
  /** Of all the code that shapes a stack, that of the packages included. */
  readonly digest: string;
}

interface BundleRecord extends BundleInputs {
  readonly state: string;
  readonly digest: string;
}

/** An image may hold its packages read-only. */
export function canBundle(): boolean {
  try {
    fs.mkdirSync(CACHE, { recursive: true });
    fs.accessSync(CACHE, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Runs stock-app.ts. A worker thread gets the bundle of the thread that started it. */
export function runBundle(): void {
  const bundle = (workerData as { bundle: Bundle } | null)?.bundle ?? findBundle() ?? build();
  const [filename, compiled] = [join(bundle.folder, 'app.js'), join(bundle.folder, 'app.v8')];
  const cachedData = fs.existsSync(compiled) ? fs.readFileSync(compiled) : undefined;
  const script = new Script(fs.readFileSync(filename, 'utf8'), { filename, cachedData });
  const load = script.runInThisContext() as (outer: NodeJS.Require) => typeof StockApp;
  load(require).run(bundle, () => {
    // V8 compiles a function when it first runs, so only a whole synth leaves code worth keeping.
    if (script.cachedDataRejected !== false) writeAtOnce(compiled, script.createCachedData());
  });
}

const newestFirst = (): string[] => fs.readdirSync(CACHE).sort().reverse();

function findBundle(): Bundle | undefined {
  for (const name of newestFirst()) {
    const folder = join(CACHE, name);
    const file = join(folder, 'inputs.json');
    if (!fs.existsSync(file)) continue;
    const record = JSON.parse(fs.readFileSync(file, 'utf8')) as BundleRecord;
    if (stateOf(ROOT, record) === record.state) return { folder, digest: record.digest };
  }
  return undefined;
}

function build(): Bundle {
  for (const old of newestFirst().slice(BUNDLES_KEPT - 1))
    fs.rmSync(join(CACHE, old), { recursive: true, force: true });
  const started = Date.now();
  const folder = fs.mkdtempSync(join(CACHE, `${started}-`));
  const outfile = join(folder, 'app.js');
  const { metafile } = (require('esbuild') as typeof import('esbuild')).buildSync({
    entryPoints: [require.resolve('./stock-app')],
    absWorkingDir: ROOT,
    outfile,
    bundle: true,
    platform: 'node',
    target: 'node20',
    tsconfigRaw: { compilerOptions: { useDefineForClassFields: false, alwaysStrict: false } },
    // It also drops the modules' paths, so that the digest is the same in any folder.
    minify: true,
    legalComments: 'none',
    banner: { js: '(function (require, module = {}) {' },
    footer: { js: 'return module.exports; })' },
    sourcemap: true,
    sourcesContent: false,
    metafile: true,
    logLevel: 'error',
  });
  const inputs = sortInputs(ROOT, Object.keys(metafile.inputs));
  const bundle = { folder, digest: digest(fs.readFileSync(outfile, 'utf8')) };
  const record: BundleRecord = { ...inputs, state: stateOf(ROOT, inputs), digest: bundle.digest };
  if (!wasEditedSince(ROOT, inputs, started))
    writeAtOnce(join(folder, 'inputs.json'), JSON.stringify(record));
  return bundle;
}

/** Synths run side by side, and none may read half a file. */
function writeAtOnce(file: string, content: string | Buffer): void {
  const draft = `${file}.${randomUUID()}`;
  fs.writeFileSync(draft, content);
  fs.renameSync(draft, file);
}
