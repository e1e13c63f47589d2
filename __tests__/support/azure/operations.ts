import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { SUBSCRIPTION } from './clouds';
import { Refusal, type Reply } from './exchange';

/** ARM's long-running operations. */
export class Operations {
  private readonly outcomes = new Map<string, Promise<Refusal | 'done'>>();

  /** Returns the headers that tell a client where to poll. */
  start(url: URL, work: () => unknown) {
    const name = randomUUID();
    // The delay is what a client meets that does not wait for the operation.
    const outcome = sleep(50)
      .then(work)
      .then(
        () => 'done' as const,
        (error) =>
          error instanceof Refusal ? error : new Refusal(400, 'StandInFault', error.stack),
      );
    this.outcomes.set(name, outcome);
    const address = (kind: string) =>
      `${url.origin}${SUBSCRIPTION}/providers/Microsoft.Compute/locations/any/${kind}/${name}?api-version=${url.searchParams.get('api-version')}`;
    return {
      'azure-asyncoperation': address('operations'),
      location: address('operationResults'),
      'retry-after': 0,
    };
  }

  /** Holds the answer for a while, because a client without a polling delay would spin. */
  async poll(kind: string, name: string): Promise<Reply> {
    const outcome = await Promise.race([
      this.outcomes.get(name),
      sleep(2000, undefined, { ref: false }),
    ]);
    const headers = { 'retry-after': 0 };
    if (kind === 'operationResults') {
      if (outcome instanceof Refusal) throw outcome;
      return { status: outcome ? 200 : 202, headers };
    }
    if (!(outcome instanceof Refusal))
      return { status: 200, headers, body: { name, status: outcome ? 'Succeeded' : 'InProgress' } };
    const error = { code: outcome.code, message: outcome.message };
    return { status: 200, body: { name, status: 'Failed', error } };
  }
}
