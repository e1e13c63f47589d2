import { Token } from 'cdktf';
import { createHash } from 'node:crypto';
import { isMapping, mapStrings, mapValues } from '../../config/mapping';
import { fieldName, UserError, type Path } from '../../config/problems';

/**
 * The fields that may refer to another resource, by a pattern for their names such as
 * `subnets.main[0].id`. Each comes with a maker of a valid sample, which must hold all of the 32
 * hexadecimal digits that it is given.
 */
export type ReferenceTable = readonly (readonly [field: RegExp, sample: (hex: string) => string])[];

/** A sample with the shape of a UUID. */
export function asUuid(hex: string): string {
  return hex.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

/**
 * Lets props that refer to other resources pass the checks of a cluster file. Each reference is
 * swapped for a sample before the checks, and put back where the config goes into Terraform.
 */
export class References {
  private readonly sampleOf = new Map<string, string>();

  constructor(
    private readonly owner: string,
    private readonly table: ReferenceTable,
  ) {}

  get samples(): string[] {
    return [...this.sampleOf.values()];
  }

  withSamples<Value>(value: Value, path: Path = []): Value {
    if (Array.isArray(value) && !Token.isUnresolved(value))
      return value.map((item: unknown, index) => this.withSamples(item, [...path, index])) as Value;
    if (Token.isUnresolved(value)) return this.sampleFor(value, fieldName(path)) as Value;
    if (!isMapping(value)) return value;
    return mapValues(value, (inner, key) => this.withSamples(inner, [...path, key])) as Value;
  }

  restore<Value>(value: Value): Value {
    if (this.sampleOf.size === 0) return value;
    return mapStrings(value, (text) =>
      [...this.sampleOf].reduce((rest, [token, sample]) => rest.split(sample).join(token), text),
    );
  }

  private sampleFor(reference: unknown, field: string): string {
    const makeSample = this.table.find(([pattern]) => pattern.test(field))?.[1];
    if (!makeSample || typeof reference !== 'string') {
      throw new UserError(
        `${this.owner}: ${field} must be known at synth, which checks it. Give the value itself instead of a reference.`,
      );
    }
    const hex = createHash('sha256').update(field).digest('hex').slice(0, 32);
    const sample = this.sampleOf.get(reference) ?? makeSample(hex);
    this.sampleOf.set(reference, sample);
    return sample;
  }
}
