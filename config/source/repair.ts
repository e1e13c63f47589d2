import type { z } from 'zod';
import type { Path } from '../problems';
import { nodeAt, type SourceNode } from './tree';

const BOOLEANS = new Map([
  ...['true', 'yes', 'on'].map((word) => [word, true] as const),
  ...['false', 'no', 'off'].map((word) => [word, false] as const),
]);

export function booleanOf(typed: string): boolean | undefined {
  return BOOLEANS.get(typed.trim().toLowerCase());
}

/**
 * YAML guesses a scalar's type from its looks, but the schema knows it. Where an issue has only
 * one sensible reading, such as `4.20` for text or `yes` for a switch, this applies that reading.
 */
export function repair(root: SourceNode, path: Path, issue: z.core.$ZodIssue): boolean {
  const node = nodeAt(root, path);
  if (node?.typed === undefined) return false;

  // A key whose whole block is commented out reads as null.
  if (node.scalar === null) {
    return nodeAt(root, path.slice(0, -1))?.entries?.delete(String(path.at(-1))) ?? false;
  }
  const reading = read(node.typed, issue);
  if (reading === undefined || reading === node.scalar) return false;
  node.scalar = reading;
  return true;
}

function read(typed: string, issue: z.core.$ZodIssue): unknown {
  const word = typed.trim().toLowerCase();
  const choices = choicesOf(issue);
  if (choices) return choices.find((choice) => String(choice).toLowerCase() === word);
  if (issue.code === 'invalid_union') {
    const readings = issue.errors.flat().map((inner) => read(typed, inner));
    return readings.find((reading) => reading !== undefined);
  }
  if (issue.code !== 'invalid_type') return undefined;
  if (issue.expected === 'string') return typed;
  if (issue.expected === 'boolean') return booleanOf(word);
  return issue.expected === 'number' && /^-?\d+(\.\d+)?$/.test(word) ? Number(word) : undefined;
}

/** The values that an enum, a literal or the tag of a union allows. */
export function choicesOf(issue: z.core.$ZodIssue): readonly unknown[] | undefined {
  if (issue.code === 'invalid_value') return issue.values;
  return issue.code === 'invalid_union' && 'options' in issue ? issue.options : undefined;
}
