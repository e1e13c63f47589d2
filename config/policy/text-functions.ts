import {
  celEnv,
  celMethod,
  CelScalar,
  isCelError,
  type CelFunc,
  type CelValue,
} from '@bufbuild/cel';
import { strings } from '@bufbuild/cel/ext';

const { DYN, INT, STRING } = CelScalar;

const CHARACTERS_PER_STEP = 10;
const SEARCHES = ['contains', 'indexOf', 'lastIndexOf', 'matches', 'replace', 'split'];

/** Takes steps from the budget, and throws once that is used up. */
type Pay = (steps: number) => void;

/** What it costs to read a value, without those inside it. */
export function stepsToRead(value: CelValue | undefined): number {
  const length = typeof value === 'string' || value instanceof Uint8Array ? value.length : 0;
  return 1 + length / CHARACTERS_PER_STEP;
}

/** The library's own copies the whole text for each match. */
function paidReplace(pay: Pay): CelFunc[] {
  function replace(this: string, old: string, by: string, most = -1n): string {
    const pieces = old ? this.split(old) : ['', ...this, ''];
    const count = Math.min(pieces.length - 1, most < 0 ? Infinity : Number(most));
    pay(count * stepsToRead(by));
    return [pieces.slice(0, count + 1).join(by), ...pieces.slice(count + 1)].join(old);
  }
  return [
    celMethod('replace', STRING, [STRING, STRING], STRING, replace),
    celMethod('replace', STRING, [STRING, STRING, INT], STRING, replace),
  ];
}

/** A search may try all that it looks for at each place of the text. */
function paidSearch(search: CelFunc, pay: Pay): CelFunc {
  return celMethod(search.name, STRING, search.arguments, DYN, function (...args) {
    pay(stepsToRead(this) * stepsToRead(args[0]));
    const result = search.call(0, this, args as CelValue[]) ?? null;
    if (isCelError(result)) throw result;
    return result;
  });
}

/** CEL's string extensions. A function that does more than read its operands pays beforehand. */
export function textFunctions(pay: Pay): CelFunc[] {
  const { funcs } = celEnv({ funcs: [...strings, ...paidReplace(pay)] });
  const searches = [...funcs].filter(({ name, target }) => target && SEARCHES.includes(name));
  return [...strings, ...searches.map((search) => paidSearch(search, pay))];
}
