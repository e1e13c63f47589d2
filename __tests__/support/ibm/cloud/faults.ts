import { ApiError } from './model';

interface Fault {
  readonly pattern: string;
  times: number;
  strike(): Promise<void>;
}

const DONE = 'done';

/** Makes an HTTP API close the connection without a reply. */
export class DroppedConnection extends Error {}

/** A wait that ends in vain. The real provider would sit it out, so it is sent a refusal instead. */
export class TimedOut extends ApiError {
  constructor() {
    super(400, 'StandInTimeout', "timeout while waiting for state to become 'ready'");
  }
}

/**
 * What tests make go wrong. A pattern is an operation (`pool.create`), an operation and its target
 * (`pool.create batch`), or an HTTP method and path (`GET /v1/apikeys`).
 */
export class Faults {
  private faults: Fault[] = [];

  fail(pattern: string, { times = 1, status = 500, message = 'The stand-in failed.' } = {}) {
    this.add(pattern, times, new ApiError(status, 'E0000', message));
  }

  /** For the waits: `cluster.wait`, `master.wait`, `pool.wait` and `addons.wait`. */
  timeOut(pattern: string) {
    this.add(pattern, 1, new TimedOut());
  }

  drop(pattern: string, times = 1) {
    this.add(pattern, times, new DroppedConnection('EOF'));
  }

  /** Lets the operation take effect, and then closes the connection without a reply. */
  loseReply(pattern: string, times = 1) {
    this.drop(`${DONE} ${pattern}`, times);
  }

  /** Holds the next such operation. After killing Terraform, do not release it. */
  hang(pattern: string) {
    let release!: () => void;
    const released = new Promise<void>((resolve) => (release = resolve));
    const reached = new Promise<void>((resolve) => {
      this.faults.push({ pattern, times: 1, strike: () => (resolve(), released) });
    });
    return { reached, release };
  }

  clearFaults() {
    this.faults = [];
  }

  /** Every operation passes here first. */
  async attempt(operation: string) {
    const fault = this.faults.find(
      ({ pattern, times }) => times > 0 && `${operation} `.startsWith(`${pattern} `),
    );
    if (!fault) return;
    fault.times -= 1;
    await fault.strike();
  }

  /** And here, once it has taken effect. */
  conclude(operation: string) {
    return this.attempt(`${DONE} ${operation}`);
  }

  private add(pattern: string, times: number, error: Error) {
    this.faults.push({ pattern, times, strike: () => Promise.reject(error) });
  }
}
