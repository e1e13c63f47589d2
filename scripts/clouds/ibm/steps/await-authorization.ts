import { setTimeout as sleep } from 'node:timers/promises';

/** IAM has no call that tells when a policy is in force. IBM's own modules allow this long. */
const SPREAD_MS = 30_000;

export function run(): Promise<void> {
  return sleep(SPREAD_MS);
}
