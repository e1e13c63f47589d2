import { NotYet, poll } from './poll';
import { RequestError } from './request';

/** Polls until `obstacle` returns nothing, and shows each new obstacle. An outage is one too. */
export function waitFor(
  goal: string,
  timeout: string,
  obstacle: () => Promise<string | undefined>,
): Promise<void> {
  return poll({ goal, timeout, remedy: 'Once that is put right, deploy again.' }, async () => {
    const found = await obstacle().catch((error: unknown) => {
      if (error instanceof RequestError && error.isTransient) return error.message;
      throw error;
    });
    return found ? new NotYet(found) : undefined;
  });
}
