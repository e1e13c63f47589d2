import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../config/problems';

/** What an attempt returns to be tried again. */
export class NotYet {
  constructor(
    /** What is in the way, shown whenever it changes and once a minute. Left out, the wait is silent. */
    readonly obstacle?: string,
    /** The pause that the server asked for. */
    readonly retryAfterMs?: number,
  ) {}
}

export interface Patience {
  /** What is awaited, as in "Waiting for the workers". */
  readonly goal: string;
  /** A duration such as `1h30m`. */
  readonly timeout: string;
  /** What to do if the time runs out. */
  readonly remedy: string;
  readonly firstPauseMs?: number;
  readonly longestPauseMs?: number;
}

const REMINDER_MS = 60_000;

const UNIT_MS = { h: 3_600_000, m: 60_000, s: 1000 };

function milliseconds(duration: string): number {
  return [...duration.matchAll(/(\d+)([hms])/g)].reduce(
    (sum, [, amount, unit]) => sum + Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS],
    0,
  );
}

/** Repeats `attempt` with growing pauses until it returns something other than `NotYet`. */
export async function poll<Result>(
  { goal, timeout, remedy, firstPauseMs = 500, longestPauseMs = 20_000 }: Patience,
  attempt: () => Promise<Result | NotYet>,
): Promise<Result> {
  const start = Date.now();
  const deadline = start + milliseconds(timeout);
  let shown = { obstacle: '', at: start };
  for (let pause = firstPauseMs; ; pause *= 1.5) {
    const result = await attempt();
    if (!(result instanceof NotYet)) return result;
    const { obstacle, retryAfterMs = pause } = result;
    const left = deadline - Date.now();
    if (left <= 0) {
      const reason = obstacle ? `: ${obstacle}` : '.';
      throw new UserError(`Gave up after ${timeout} waiting for ${goal}${reason}\n${remedy}`);
    }
    if (obstacle && (obstacle !== shown.obstacle || Date.now() - shown.at >= REMINDER_MS)) {
      shown = { obstacle, at: Date.now() };
      const minutes = Math.floor((shown.at - start) / UNIT_MS.m);
      const soFar = minutes > 0 ? ` (${minutes}m of at most ${timeout})` : '';
      console.log(`Waiting for ${goal}${soFar}: ${obstacle}`);
    }
    await sleep(Math.min(retryAfterMs, longestPauseMs, left));
  }
}
