import { UserError } from '../../config/problems';

/** For work that goes on beside one that has failed. */
const GRACE_MS = 2000;

/** Only a fault of ours gets a stack trace. */
export async function reportingFailure(main: () => unknown): Promise<void> {
  try {
    await main();
  } catch (error) {
    // Never the error object itself: SDKs attach their requests, credentials included.
    const fault = error instanceof Error ? error.stack : String(error);
    console.error(error instanceof UserError ? error.message : fault);
    process.exitCode = 1;
  }
}

function exitOnceWritten(): void {
  process.stdout.write('', () => process.stderr.write('', () => process.exit()));
}

/**
 * Runs a program's entry point, and then ends the process. HTTP clients leave a connection open
 * that they have given up on while a proxy was silent, and Node would wait for it for ever.
 */
export function runMain(main: () => unknown): void {
  void Promise.resolve()
    .then(() => reportingFailure(main))
    .then(() => setTimeout(exitOnceWritten, GRACE_MS).unref());
}
