import { createHash } from 'node:crypto';

/** A name for a role or an assignment that is the same in every run. */
export function guidOf(text: string): string {
  return createHash('sha256')
    .update(text)
    .digest('hex')
    .replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
}
