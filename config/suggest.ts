import { distance } from 'fastest-levenshtein';

const simplify = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, '');

const lettersOf = (name: string): string => [...name].sort().join('');

/** Two swapped letters count as one edit. */
function editsBetween(a: string, b: string): number {
  const edits = distance(a, b);
  return edits === 2 && lettersOf(a) === lettersOf(b) ? 1 : edits;
}

/** The known name that `typed` most likely is a slip for, if any is close. */
export function nearest(typed: string, known: Iterable<string>): string | undefined {
  const simple = simplify(typed);
  let best: string | undefined;
  // Any one sign is a single edit from any other.
  let bestDistance = Math.min(simple.length >= 6 ? 3 : 2, simple.length);
  for (const name of known) {
    const apart = editsBetween(simple, simplify(name));
    if (apart < bestDistance) [best, bestDistance] = [name, apart];
  }
  return best;
}

/** A remedy for an unknown name: the likely slip, or else the choices. */
export function suggest(typed: string, known: readonly string[]): string {
  const close = nearest(typed, known);
  return close ? `Did you mean "${close}"?` : `Use one of: ${known.filter(Boolean).join(', ')}.`;
}
