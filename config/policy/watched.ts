import type { CelInput } from '@bufbuild/cel';
import { isMapping } from '../mapping';
import { itemLabel, type SourceNode } from '../source/tree';

/** Keys, and the names of items, as in `[batch]`. */
type Way = readonly string[];

/** Hands values to CEL, and notes the field that was read last: the one that decided a rule. */
export class Watcher {
  lastRead: Way = [];

  /** `isLost` is set below an item without a name, whose place in the file is not known. */
  watched(value: unknown, way: Way, isLost = false): CelInput {
    if (typeof value === 'number') return Number.isInteger(value) ? BigInt(value) : value;
    if (Array.isArray(value)) {
      return value.map((item: unknown) =>
        !isLost && isMapping(item) && typeof item.name === 'string'
          ? this.watched(item, [...way, `[${item.name}]`])
          : this.watched(item, way, true),
      );
    }
    if (!isMapping(value)) return value as CelInput;
    const wayTo = (key: string): Way => (isLost ? way : [...way, key]);
    const fields = new Map(
      Object.entries(value)
        .filter(([, inner]) => inner !== undefined)
        .map(([key, inner]) => [key, this.watched(inner, wayTo(key), isLost)]),
    );
    const get = fields.get.bind(fields);
    fields.get = (key) => {
      this.lastRead = wayTo(String(key));
      return get(key);
    };
    return fields;
  }
}

/** The value that a way leads to, or else the closest one above it that a file sets. */
export function placeOf(node: SourceNode, [step, ...rest]: Way): SourceNode {
  if (step === undefined) return node;
  const child = node.entries?.get(step) ?? node.items?.find((item) => itemLabel(item) === step);
  return child ? placeOf(child, rest) : node;
}
