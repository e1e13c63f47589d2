import { printRatio, ROUNDS } from '../../scripts/dev/bench/table';
import { subscription } from '../azure/cluster';
import { startIbm } from '../support/ibm';
import { Project, succeeds, type Result, type StandIn } from '../support/project';
import { releasedFile, withRelease } from '../support/released';
import { clusterFile } from '../support/synth';

// The part of `npm run bench` that needs the stand-ins, and so jest. It judges no time.

const FLEET = 25;

async function secondsOf(run: () => Promise<Result>) {
  const start = performance.now();
  await succeeds(run());
  return { seconds: (performance.now() - start) / 1000 };
}

const stops: (() => Promise<unknown>)[] = [];
afterAll(() => Promise.all(stops.map((stop) => stop())));
async function ibmAccount() {
  const ibm = await startIbm();
  stops.push(() => ibm.stop());
  return ibm;
}

test.each<[string, () => Promise<StandIn>]>([
  ['ibm-roks', ibmAccount],
  ['azure-upi', subscription],
])('an empty plan of %s', async (stack, startCloud) => {
  const path = `clusters/${stack}.yaml`;
  const file = releasedFile(path);
  const project = async () => new Project({ [path]: file }, [await startCloud()]);
  const [today, released] = [await project(), await project()];
  const plan = (one: Project) =>
    secondsOf(() => one.terraform(stack, 'plan', '-input=false', '-detailed-exitcode'));

  await withRelease(released, async () => {
    await Promise.all([today, released].map((one) => succeeds(one.apply(stack))));
    const rounds = [];
    for (let round = 0; round <= ROUNDS; round++)
      rounds.push([await plan(today), await plan(released)]);
    const warm = rounds.slice(1);
    const median = (side: number) =>
      warm.map((round) => round[side]!).sort((a, b) => a.seconds - b.seconds)[ROUNDS >> 1]!;
    printRatio(
      `An empty plan of \`${stack}\` / that of 0.1.0`,
      median(0),
      median(1),
      'at most 1.5',
    );
  });
});

test('status', async () => {
  const file = clusterFile('clusters/ibm-roks.yaml');
  const project = new Project({ 'clusters/c0.yaml': file }, [await ibmAccount()]);
  await succeeds(project.apply('c0'));
  // Copies of one state cost a plan as much as clusters of their own.
  const stacks = Array.from({ length: FLEET }, (_, number) => `c${number}`);
  const state = project.stateText('c0');
  for (const stack of stacks)
    project.write({ [`clusters/${stack}.yaml`]: file, [`state/${stack}.tfstate`]: state });

  const status = await secondsOf(() => project.command('status'));
  const diffs = { seconds: 0 };
  for (const stack of stacks)
    diffs.seconds += (await secondsOf(() => project.cdktf('diff', stack))).seconds;
  printRatio(`\`cdktf diff\` on each of ${FLEET} / \`status\``, diffs, status, 'at least 3');
});
