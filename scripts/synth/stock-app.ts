/* eslint-disable @typescript-eslint/no-require-imports -- with nothing to write, cdktf stays unloaded */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { loadClusters } from '../../config/cluster-folder';
import { digest } from '../../config/digest';
import { canonicalJson } from '../../config/fields';
import { PROJECT_DIR } from '../../constructs/core/context';
import { copyLockFile, wayToProject } from '../../constructs/core/project-paths';
import type { StackSource } from '../../stacks/kinds';
import { stackFolderIn } from '../project/stack-output';
import { selection } from '../support/environment';
import { runMain } from '../support/run-main';
import {
  digestOfOutput,
  FINGERPRINTS_FILE,
  FINGERPRINTS_ONLY,
  isCurrent,
  readFingerprints,
  type Fingerprint,
  type Fingerprints,
} from './fingerprints';
import { mapInBatches, serveBatch, type Program } from './workers';

// Writes what main.ts would. Its stacks know nothing of each other, so each can be skipped or
// written on another thread. Every file is still read and checked in every run.

// The variables that cdktf's App and stacks read.
const { CDKTF_OUTDIR: outdir = 'cdktf.out', CDKTF_CONTEXT_JSON, SYNTH_HCL_OUTPUT } = process.env;
const {
  [PROJECT_DIR]: projectDir = '.',
  [FINGERPRINTS_ONLY]: isFingerprintsOnly,
  // Only the cdktf CLI sets it, and only modules read it.
  cdktfRelativeModules,
  ...context
} = JSON.parse(CDKTF_CONTEXT_JSON || '{}') as {
  cdktfRelativeModules?: string[];
  [PROJECT_DIR]?: string;
  [FINGERPRINTS_ONLY]?: true;
};

type Written = Omit<Fingerprint, 'input'>;

export function run(program: Program, keepCompiledCode: () => void): void {
  const write = (batch: readonly StackSource[]): Written[] => {
    const written = writeStacks(batch);
    if (batch.length > 0) keepCompiledCode();
    return written;
  };
  if (isMainThread) runMain(() => synthesizeChanged(program, write));
  else serveBatch(write);
}

async function synthesizeChanged(
  program: Program,
  write: (batch: readonly StackSource[]) => Written[],
): Promise<void> {
  // A review has two such runs share the cores. Both end before V8's optimizer has paid for itself.
  if (isFingerprintsOnly) process.getBuiltinModule('node:v8').setFlagsFromString('--no-opt');
  // A stack is given nothing that its fingerprint leaves out.
  const sources = loadClusters(selection()).map(
    ({ file, backendLine, claims, ...source }) => source,
  );
  const inputOf = (source: StackSource): string => {
    const way = wayToProject(stackFolderIn(outdir, source.stack), projectDir);
    const isHcl = ['true', '1'].includes(SYNTH_HCL_OUTPUT ?? '');
    return digest(JSON.stringify([program.bundle.digest, context, isHcl, way, source]));
  };
  const inputs = new Map(sources.map((source) => [source.stack, inputOf(source)]));
  if (isFingerprintsOnly) {
    return writeIndexes(new Map([...inputs].map(([stack, input]) => [stack, { input }])), []);
  }

  const fingerprints = readFingerprints(outdir);
  const gone = selection().stacks ? [] : [...fingerprints.keys()].filter((one) => !inputs.has(one));
  for (const stack of gone) fingerprints.delete(stack);
  const changed = sources.filter(
    ({ stack }) => !isCurrent(outdir, stack, inputs.get(stack) as string, fingerprints.get(stack)),
  );
  mkdirSync(join(outdir, 'stacks'), { recursive: true });
  const written = await mapInBatches(changed, program, write);
  for (const [index, { stack }] of changed.entries())
    fingerprints.set(stack, { input: inputs.get(stack) as string, ...written[index] });
  for (const stack of inputs.keys()) copyLockFile(projectDir, stackFolderIn(outdir, stack));
  writeIndexes(fingerprints, [...inputs.keys()]);
}

function writeStacks(batch: readonly StackSource[]): Written[] {
  return withoutTokenTraces(() =>
    batch.map((source) => {
      const { synthesizeAlone } =
        require('../../stacks/synthesize') as typeof import('../../stacks/synthesize');
      const manifest = synthesizeAlone(source);
      return { manifest, output: digestOfOutput(outdir, source.stack) };
    }),
  );
}

/** cdktf captures a whole stack trace for each reference, which takes a tenth of a synth. */
function withoutTokenTraces<Result>(work: () => Result): Result {
  const { captureStackTrace } = Error;
  Error.captureStackTrace = (holder, below) => {
    if (holder instanceof Error) captureStackTrace(holder, below ?? Error.captureStackTrace);
  };
  try {
    return work();
  } finally {
    Error.captureStackTrace = captureStackTrace;
  }
}

function writeIndexes(fingerprints: Fingerprints, written: readonly string[]): void {
  const manifests = written.flatMap((stack) => fingerprints.get(stack)?.manifest ?? []);
  const stacks = manifests.flatMap((manifest) => Object.entries(manifest.stacks));
  const write = (name: string, content: object): void =>
    writeFileSync(join(outdir, name), JSON.stringify(JSON.parse(canonicalJson(content)), null, 2));
  write(FINGERPRINTS_FILE, Object.fromEntries(fingerprints));
  write('manifest.json', { version: manifests[0]?.version, stacks: Object.fromEntries(stacks) });
}
