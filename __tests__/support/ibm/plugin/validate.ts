import type { Rules } from './resource';
import type { Block } from './schema';
import { isUnknown, type Values } from './values';

export const ERROR = 1;
const WARNING = 2;

const isSet = (value: unknown) =>
  value !== null && value !== undefined && !(Array.isArray(value) && value.length === 0);

/** The known values at a dotted path, through every block and set on the way. */
function valuesAt(config: Values, path: string): unknown[] {
  return path
    .split('.')
    .filter((step) => step !== '0')
    .reduce<unknown[]>(
      (found, step) =>
        found.flatMap((v) => (v as Values)[step]).filter((v) => isSet(v) && !isUnknown(v)),
      [config],
    );
}

function* errorsOf(rules: Rules, config: Values) {
  for (const [path, allowed] of Object.entries(rules.allowed ?? {})) {
    const fold = (v: unknown) => (rules.anyCase?.includes(path) ? String(v).toLowerCase() : v);
    for (const value of valuesAt(config, path)) {
      if (allowed.map(fold).includes(fold(value))) continue;
      yield `"${path}" must contain a value from ${JSON.stringify(allowed)}, got "${value}"`;
    }
  }
  for (const [path, [pattern, longest]] of Object.entries(rules.patterns ?? {})) {
    for (const value of valuesAt(config, path) as string[]) {
      if (pattern.test(value) && value.length <= longest) continue;
      yield `"${path}" ("${value}") should match regexp ${pattern.source} in ${longest} characters`;
    }
  }
  for (const [name, others] of Object.entries(rules.requires ?? {})) {
    if (isSet(config[name]) && !others.every((other) => isSet(config[other]))) {
      yield `"${name}": all of \`${[name, ...others].sort()}\` must be specified`;
    }
  }
  const isGiven = (path: string) => valuesAt(config, path).length > 0;
  for (const [path, others] of Object.entries(rules.conflicts ?? {})) {
    const other = isGiven(path) && others.find(isGiven);
    if (other) yield `"${path}": conflicts with ${other}`;
  }
  for (const names of rules.atLeastOne ?? []) {
    if (!names.some((name) => isSet(config[name]))) yield `one of \`${names}\` must be specified`;
  }
  const { exactlyOne } = rules;
  if (exactlyOne && !exactlyOne.some((name) => isUnknown(config[name]))) {
    if (exactlyOne.filter(isGiven).length !== 1) {
      yield `exactly one of \`${exactlyOne}\` must be specified`;
    }
  }
}

export function validate(block: Block, rules: Rules, config: Values) {
  // Terraform lets a null through for a required argument; the plugin SDK does not.
  const missing = (within: Block, values: Values): string[] => [
    ...Object.entries(within.attributes ?? {})
      .filter(([name, { required }]) => required && values[name] === null)
      .map(([name]) => `The argument "${name}" is required, but no definition was found.`),
    ...Object.entries(within.block_types ?? {}).flatMap(([name, nested]) =>
      valuesAt(values, name).flatMap((item) => missing(nested.block, item as Values)),
    ),
  ];
  return [
    ...[...missing(block, config), ...errorsOf(rules, config)].map((summary) => ({
      severity: ERROR,
      summary,
    })),
    ...Object.entries(block.attributes ?? {})
      .filter(([name, { deprecated }]) => deprecated && isSet(config[name]))
      .map(([name]) => ({ severity: WARNING, summary: `Argument "${name}" is deprecated` })),
  ];
}
