import { describeWithTools } from '../support/tools';
import { Dice } from './dice';
import { startRemoteState } from './remote-state';
import { Sequence, type Tally } from './sequence';
import type { World } from './world';

const { MODEL_SEED, MODEL_RUNS, MODEL_ROUNDS } = process.env;

/**
 * One test for each seed. A round is a few changes, perhaps `recover`, and one run of Terraform.
 * MODEL_SEED is the first seed, MODEL_RUNS the number of sequences and MODEL_ROUNDS their length.
 */
export function describeModel(
  kind: string,
  start: (dice: Dice) => Promise<World>,
  defaults: { seed: number; rounds: number },
) {
  const first = Number(MODEL_SEED ?? defaults.seed);
  const rounds = Number(MODEL_ROUNDS ?? defaults.rounds);
  const seeds = Array.from({ length: Number(MODEL_RUNS ?? 1) }, (_, index) => first + index);
  const counts: Record<string, Record<string, number>> = {};
  const tally: Tally = (group, name) => {
    counts[group] = { ...counts[group], [name]: (counts[group]?.[name] ?? 0) + 1 };
  };

  describeWithTools(`random sequences on ${kind}`, () => {
    afterAll(() => {
      if (MODEL_RUNS) process.stdout.write(`${kind}: ${JSON.stringify(counts, null, 2)}\n`);
    });

    test.each(seeds)(
      'seed %d keeps the rules',
      async (seed) => {
        const dice = new Dice(`${seed}.start`);
        const remote = dice.chance(50) ? await startRemoteState() : undefined;
        const world = await start(dice);
        const began = Date.now();
        const sequence = new Sequence(world, tally, remote);
        const failure = await sequence.play(seed, rounds).catch((error: Error) => error.stack);
        await Promise.all([world.standIn.stop(), remote?.stop()]);

        const heading = `MODEL_SEED=${seed} MODEL_ROUNDS=${rounds} (${Math.round((Date.now() - began) / 1000)} s)`;
        const story = [heading, ...sequence.log, failure ?? 'The rules held.', '\n'].join('\n');
        tally('sequences', failure ? 'failed' : 'passed');
        // Jest reports only at the end, which is long in coming.
        if (MODEL_RUNS) process.stdout.write(story);
        if (failure) throw new Error(story);
      },
      (rounds + 3) * 300_000,
    );
  });
}
