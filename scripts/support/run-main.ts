import { UserError } from '../../config/problems';

/** Runs a program's entry point. Only a fault of ours gets a stack trace. */
export function runMain(main: () => unknown): void {
  Promise.resolve()
    .then(main)
    .catch((error: unknown) => {
      // Never the error object itself: SDKs attach their requests, credentials included.
      const fault = error instanceof Error ? error.stack : String(error);
      console.error(error instanceof UserError ? error.message : fault);
      process.exitCode = 1;
    });
}
