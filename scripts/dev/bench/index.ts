import { execSync } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { runMain } from '../../support/run-main';
import { inTemporaryFolder } from '../../support/temporary-folder';
import { measure, type Figure, type Job } from './measure';
import { blockCounts, commitAll, copyCheckout, writeFleet } from './workspace';

const ROUNDS = Number(process.env.ROUNDS ?? 5);
const STOCK = 'npx ts-node main.ts';
const CDKTF = 'node_modules/.bin/cdktf synth';
const CLI = 'node bin/openshift-cdktf.js';
const { app } = JSON.parse(readFileSync('cdktf.json', 'utf8')) as { app: string };

function ratio(work: string, a: Figure, b: Figure, target: string): void {
  const times = `${a.seconds.toFixed(2)} s / ${b.seconds.toFixed(2)} s`;
  console.log(`| ${work} | ${times} | ${(a.seconds / b.seconds).toFixed(2)} | ${target} |`);
}

function memory(work: string, { megabytes }: Figure, limit: number): void {
  console.log(`| ${work} | ${megabytes.toFixed(0)} MB | | under ${limit} MB |`);
}

function shipped(folder: string): void {
  const jobs = {
    app: { command: app },
    stockApp: { command: STOCK },
    cli: { command: CDKTF },
    stockCli: { command: `${CDKTF} --app "${STOCK}"` },
    idleCli: { command: `${CDKTF} --app "node nothing.js"` },
  };
  const took = measure(jobs, folder, ROUNDS);
  ratio(`\`${STOCK}\` / the app command`, took.stockApp, took.app, 'at least 10');
  memory('The app command', took.app, 150);
  ratio('`cdktf synth`, stock / ours', took.stockCli, took.cli, 'at least 2');
  ratio('`cdktf synth`, ours / an app that does nothing', took.cli, took.idleCli, 'at most 1.25');
}

const fleet = (size: number, command = app): Job => ({
  command,
  env: { CLUSTERS_DIR: `fleet-${size}`, CDKTF_OUTDIR: `cdktf.out/${size}` },
});

function fleets(folder: string): void {
  execSync(app, { cwd: folder, env: { ...process.env, ...fleet(200).env } });
  const counts = JSON.stringify(blockCounts(join(folder, 'cdktf.out/200')));
  const jobs = {
    large: fleet(200),
    bare: {
      command: 'node bare.js',
      env: { BLOCK_COUNTS: counts, CDKTF_OUTDIR: 'cdktf.out/bare' },
    },
    small: fleet(20),
    chosen: { command: app, env: { ...fleet(200).env, STACKS: 'c0' } },
    alone: fleet(1),
  };
  const took = measure(jobs, folder, ROUNDS);
  ratio('200 mixed clusters / bare cdktf', took.large, took.bare, 'at most 1.5');
  ratio('200 clusters / 20', took.large, took.small, 'at most 11');
  memory('200 clusters', took.large, 600);
  ratio('One of 200 with `STACKS` / alone', took.chosen, took.alone, 'at most 1.2');
}

function reviews(folder: string): void {
  const review = `${CLI} review --base HEAD`;
  for (const file of ['clusters/ibm-roks.yaml', 'fleet-200/c0.yaml']) {
    const text = readFileSync(join(folder, file), 'utf8');
    writeFileSync(join(folder, file), text.replace(/workersPerZone: \d+/, 'workersPerZone: 7'));
  }
  appendFileSync(join(folder, 'stacks/cluster-stack.ts'), '// An edit to the code.\n');
  const jobs = {
    review: { command: review },
    synth: { command: app },
    reviewAll: fleet(200, review),
    synthAll: fleet(200),
  };
  const took = measure(jobs, folder, ROUNDS);
  ratio('`review` / synth, shipped clusters', took.review, took.synth, 'at most 3');
  ratio('`review` / synth, 200 clusters', took.reviewAll, took.synthAll, 'at most 3');
}

/** The commands that need no cloud, and the start of each cloud's heaviest step. */
function others(folder: string): void {
  const start = (step: string): Job => ({
    command: `node -e "require('./bin/load')('scripts/clouds/${step.replace('/', '/steps/')}')"`,
  });
  const jobs = {
    node: { command: 'node -e 0' },
    '`import`': { command: `${CLI} import __tests__/import/samples/roks-today.tfvars.json` },
    '`assets`': { ...fleet(20), command: `${CLI} assets c2 --out assets` },
    'Starting `ibm/check-network`': start('ibm/check-network'),
    'Starting `aws/check-tags`': start('aws/check-tags'),
    'Starting `azure/ignition`': start('azure/ignition'),
  };
  const { node, ...took } = measure(jobs, folder, ROUNDS);
  for (const [work, figure] of Object.entries(took))
    ratio(`${work} / Node alone`, figure, node, '');
}

runMain(() =>
  inTemporaryFolder(async (folder) => {
    copyCheckout(folder);
    for (const size of [1, 20, 200]) writeFleet(join(folder, `fleet-${size}`), size);
    commitAll(folder);
    console.log(
      `${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, median of ${ROUNDS}\n`,
    );
    console.log('| Work | Measured | Ratio | Target |\n| --- | --- | --- | --- |');
    for (const part of [shipped, fleets, reviews, others]) part(folder);
  }),
);
