import { createHash } from 'node:crypto';

/** Short, and tells one content from another without giving it away. */
export function digest(content: string): string {
  return `sha256:${createHash('sha256').update(content).digest('hex').slice(0, 16)}`;
}
