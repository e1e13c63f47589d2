import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Rules } from '../support/ibm/plugin/resource';
import { SCHEMA } from '../support/ibm/plugin/schema';
import { DATA_SOURCES, PROVIDER_RULES, RESOURCES } from '../support/ibm/resources';
import { describeWithShared, SHARED } from '../support/tools';

interface Recorded {
  force_new?: boolean;
  diff_suppress?: string;
  default?: unknown;
  computed_block?: boolean;
  set_identity?: string[];
  allowed_values?: unknown[];
  case_insensitive?: boolean;
  pattern?: string;
  max_length?: number;
  each_element?: Recorded;
  required_with?: string[];
  conflicts_with?: string[];
  at_least_one_of?: string[];
  exactly_one_of?: string[];
  rejected_at_create?: boolean;
}

const sorted = (names: unknown[]) => JSON.stringify(names.toSorted());
const each = <Value>(record: Record<string, Value> | undefined) => Object.entries(record ?? {});
const SAMPLES = [
  '',
  'a',
  'A',
  'a-',
  'a-1',
  '1a',
  'a:b',
  'a :b',
  'a b',
  'a,b',
  'a_b.c',
  'é',
  '\n',
  '12',
  'crn:v1:a:b:c:d:a/e:f::',
];
const verdicts = (pattern: RegExp) =>
  SAMPLES.map((sample) => Number(pattern.test(sample))).join('');

function recordedFacts(attributes: Record<string, Recorded>) {
  return each(attributes).flatMap(([path, rule]) => {
    const { pattern, max_length } = rule.each_element ?? rule;
    // Inside a block, the block's own rule decides.
    const hiding = !path.includes('.') && rule.diff_suppress;
    return [
      rule.force_new && `${path} replaces`,
      hiding && `${path} ${hiding === 'apply_once' ? 'is applied once' : 'hides'}`,
      'default' in rule && `${path} defaults to ${rule.default}`,
      rule.computed_block && `${path} is kept`,
      rule.set_identity && `${path} is told apart by ${sorted(rule.set_identity)}`,
      rule.allowed_values && `${path} allows ${sorted(rule.allowed_values)}`,
      rule.case_insensitive && `${path} in any case`,
      pattern && `${path} matches ${verdicts(new RegExp(pattern))} up to ${max_length}`,
      rule.required_with && `${path} requires ${sorted(rule.required_with)}`,
      ...(rule.conflicts_with ?? []).map((other) => `conflict ${sorted([path, other])}`),
      rule.at_least_one_of && `at least one ${sorted(rule.at_least_one_of)}`,
      rule.exactly_one_of && `exactly one ${sorted(rule.exactly_one_of)}`,
      rule.rejected_at_create && `${path} not at creation`,
    ];
  });
}

function modelledFacts(rules: Rules) {
  return [
    rules.replaces?.map((path) => `${path} replaces`),
    rules.appliedOnce?.map((path) => `${path} is applied once`),
    each(rules.hides).map(([path]) => `${path} hides`),
    each(rules.defaults).map(([path, value]) => `${path} defaults to ${value}`),
    rules.keptBlocks?.map((path) => `${path} is kept`),
    each(rules.identity).map(([path, names]) => `${path} is told apart by ${sorted(names)}`),
    each(rules.allowed).map(([path, values]) => `${path} allows ${sorted(values)}`),
    rules.anyCase?.map((path) => `${path} in any case`),
    each(rules.patterns).map(([path, [p, most]]) => `${path} matches ${verdicts(p)} up to ${most}`),
    each(rules.requires).map(([path, names]) => `${path} requires ${sorted(names)}`),
    each(rules.conflicts).flatMap(([p, names]) => names.map((n) => `conflict ${sorted([p, n])}`)),
    rules.atLeastOne?.map((names) => `at least one ${sorted(names)}`),
    rules.exactlyOne && `exactly one ${sorted(rules.exactlyOne)}`,
    rules.notAtCreation?.map((path) => `${path} not at creation`),
  ].flat();
}

// A VPC's DNS resolver is not modelled; the constructs never set one.
const tidy = (facts: unknown[]) =>
  [...new Set(facts)].filter((fact) => fact && !String(fact).includes('dns.')).sort();

test('the stand-in implements each type that has bindings', () => {
  expect(Object.keys(RESOURCES)).toEqual(
    expect.arrayContaining(Object.keys(SCHEMA.resource_schemas)),
  );
  expect(Object.keys(DATA_SOURCES)).toEqual(
    expect.arrayContaining(Object.keys(SCHEMA.data_source_schemas)),
  );
});

describeWithShared("the stand-in's rules are those recorded from the provider's source", () => {
  const recorded = () =>
    JSON.parse(readFileSync(join(SHARED, 'reference/ibm-provider-behaviour.json'), 'utf8'));

  test('for its settings', () => {
    const { attributes } = recorded().provider_config;
    expect(tidy(modelledFacts(PROVIDER_RULES))).toEqual(tidy(recordedFacts(attributes)));
  });

  test.each([
    ...each(RESOURCES).map(([type, { rules }]) => ['resources', type, rules] as const),
    // The tags' data source is not in the record.
    ...each(DATA_SOURCES)
      .filter(([type]) => type !== 'ibm_resource_tag')
      .map(([type, { rules }]) => ['data_sources', type, rules] as const),
  ])('for %s: %s', (group, type, rules) => {
    const { attributes } = recorded()[group][type];
    expect(tidy(modelledFacts(rules))).toEqual(tidy(recordedFacts(attributes)));
  });
});
