import { ApiError } from './model';

interface Fault {
  readonly pattern: string;
  times: number;
  strike(): Promise<void>;
}

/** Makes an HTTP API close the connection without a reply. */
export class DroppedConnection extends Error {}

/**
 * What tests make go wrong. A pattern is an operation (`pool.create`), an operation and its target
 * (`pool.create batch`), or an HTTP method and path (`GET /v1/apikeys`).
 */
export class Faults {
  private faults: Fault[] = [];

  fail(pattern: string, { times = 1, status = 500, message = 'The stand-in failed.' } = {}) {
    this.add(pattern, times, new ApiError(status, 'E0000', message));
  }

  /** For the waits: `cluster.wait`, `pool.wait`, `worker.wait` and `addons.wait`. */
  timeOut(pattern: string) {
    this.add(pattern, 1, new Error("timeout while waiting for state to become 'ready'"));
  }

  drop(pattern: string, times = 1) {
    this.add(pattern, times, new DroppedConnection('EOF'));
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

  private add(pattern: string, times: number, error: Error) {
    this.faults.push({ pattern, times, strike: () => Promise.reject(error) });
  }
}
