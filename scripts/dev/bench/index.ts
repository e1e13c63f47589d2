import { readFileSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { runMain } from '../../support/run-main';
import { inTemporaryFolder } from '../../support/temporary-folder';
import { measure, runOnce, type Job } from './measure';
import { printHead, printMemory, printRatio, ROUNDS } from './table';
import { blockCounts, commitAll, copyCheckout, installInto, writeFleet } from './workspace';

const CDKTF = 'node_modules/.bin/cdktf synth';
const CLI = 'node bin/openshift-cdktf.js';
const { app } = JSON.parse(readFileSync('cdktf.json', 'utf8')) as { app: string };

/** With nothing from an earlier run to skip. */
const afresh = (job: Job): Job => ({ ...job, wipes: job.env?.CDKTF_OUTDIR ?? 'cdktf.out' });

const fleet = (size: number, command = app): Job => ({
  command,
  env: { CLUSTERS_DIR: `fleet-${size}`, CDKTF_OUTDIR: `out-${size}` },
});

function shipped(folder: string): void {
  const jobs = {
    cdktf: { command: `node -e "require('cdktf')"` },
    app: afresh({ command: app }),
    again: { command: app },
    installed: afresh({ command: `node ${installInto(folder)}/bin/app.js` }),
    cli: afresh({ command: CDKTF }),
    idleCli: { command: `${CDKTF} --app "node nothing.js"` },
  };
  const took = measure(jobs, folder, ROUNDS);
  printRatio('The app in a checkout / loading cdktf', took.app, took.cdktf, 'at most 1.5');
  printRatio('The installed app / loading cdktf', took.installed, took.cdktf, 'at most 1.5');
  printRatio('The app with nothing changed / loading cdktf', took.again, took.cdktf);
  printRatio('`cdktf synth` / the same with an idle app', took.cli, took.idleCli, 'at most 1.2');
}

function fleets(folder: string): void {
  runOnce(fleet(200), folder);
  const counts = JSON.stringify(blockCounts(join(folder, 'out-200')));
  const env = { BLOCK_COUNTS: counts, CDKTF_OUTDIR: 'out-bare' };
  const jobs = {
    all: afresh(fleet(200)),
    again: fleet(200),
    bare: afresh({ command: 'node bare.js', env }),
  };
  const took = measure(jobs, folder, ROUNDS);
  printRatio('200 clusters / bare cdktf', took.all, took.bare, 'at most 0.8');
  printRatio('200 clusters with nothing changed / bare cdktf', took.again, took.bare);
  const largest = runOnce(fleet(2000), folder);
  printRatio('2,000 clusters / 200', largest, took.all, 'at most 10');
  printMemory('2,000 clusters', largest, 400);
}

function reviews(folder: string): void {
  for (const size of [2, 200]) {
    runOnce(fleet(size), folder);
    const file = join(folder, `fleet-${size}/c0.yaml`);
    const text = readFileSync(file, 'utf8');
    writeFileSync(file, text.replace(/workersPerZone: \d+/, 'workersPerZone: 7'));
  }
  const review = (size: number, base: string): Job => fleet(size, `${CLI} review --base ${base}`);
  const jobs = {
    refOfMany: review(200, 'HEAD'),
    refOfTwo: review(2, 'HEAD'),
    folderOfMany: review(200, 'out-200'),
    folderOfTwo: review(2, 'out-2'),
  };
  const took = measure(jobs, folder, ROUNDS);
  const work = '`review` of one edit in 200 clusters / in 2';
  printRatio(`${work}, for a git ref`, took.refOfMany, took.refOfTwo, 'at most 2');
  printRatio(`${work}, for a folder`, took.folderOfMany, took.folderOfTwo, 'at most 2');
}

function others(folder: string): void {
  const jobs = {
    node: { command: 'node -e 0' },
    '`import`': { command: `${CLI} import __tests__/import/samples/roks-today.tfvars.json` },
    '`assets`': fleet(200, `${CLI} assets c2 --out assets`),
    '`synth --explain`': fleet(200, `${CLI} synth --explain c1`),
  };
  const { node, ...took } = measure(jobs, folder, ROUNDS);
  for (const [work, figure] of Object.entries(took))
    printRatio(`${work} / Node alone`, figure, node);
}

runMain(() =>
  inTemporaryFolder(async (folder) => {
    copyCheckout(folder);
    for (const size of [2, 200]) writeFleet(join(folder, `fleet-${size}`), size);
    commitAll(folder);
    writeFleet(join(folder, 'fleet-2000'), 2000);
    console.log(
      `${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, median of ${ROUNDS}\n`,
    );
    printHead();
    for (const part of [shipped, fleets, reviews, others]) part(folder);
  }),
);
