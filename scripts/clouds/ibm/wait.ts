import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../../config/problems';
import { RequestError } from './request';

const UNIT_MS = { h: 3_600_000, m: 60_000, s: 1000 };
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 20_000;

function milliseconds(duration: string): number {
  return [...duration.matchAll(/(\d+)([hms])/g)].reduce(
    (sum, [, amount, unit]) => sum + Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS],
    0,
  );
}

/** Polls until `obstacle` returns nothing, and shows each new obstacle. An outage is one too. */
export async function waitFor(
  goal: string,
  timeout: string,
  obstacle: () => Promise<string | undefined>,
): Promise<void> {
  const deadline = Date.now() + milliseconds(timeout);
  let shown: string | undefined;
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS)) {
    const found = await obstacle().catch((error: unknown) => {
      if (error instanceof RequestError && error.isTransient) return error.message;
      throw error;
    });
    if (!found) return;
    if (Date.now() >= deadline) {
      throw new UserError(
        `Gave up after ${timeout} waiting for ${goal}: ${found}\nOnce that is put right, deploy again.`,
      );
    }
    if (found !== shown) console.log(`Waiting for ${goal}: ${found}`);
    shown = found;
    await sleep(Math.min(pause, deadline - Date.now()));
  }
}
