import { readFileSync } from 'node:fs';
import { digest } from '../../config/digest';

/** Of main.ts. A test fails until an edit there is matched here, and in stock-app.ts. */
const SHIPPED_DIGEST = 'sha256:868c5c5890eb1821';

/** Whether main.ts does nothing but make a stack of each cluster file. */
export function isMainAsShipped(): boolean {
  const main = require.resolve('../../main');
  // Only a checkout has a main.ts to edit.
  if (!main.endsWith('.ts')) return true;
  return digest(readFileSync(main, 'utf8').replaceAll('\r\n', '\n')) === SHIPPED_DIGEST;
}
