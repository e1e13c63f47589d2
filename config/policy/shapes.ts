import { z } from 'zod';
import { backendSchema } from '../backend';
import { KIND_NAMES, kindNamed, type KindName } from '../kinds';
import { PLATFORMS } from '../pre-install/schema';

export type Schema = z.core.JSONSchema.JSONSchema & { isSorted?: boolean };

/** What a value of an expression may be: one of some JSON schemas. */
export type Shape = readonly Schema[];

export function shapeOf(schema: unknown): Shape {
  if (typeof schema !== 'object' || schema === null) return [];
  const { anyOf, oneOf } = schema as Schema;
  return (anyOf ?? oneOf)?.flatMap(shapeOf) ?? [schema as Schema];
}

export function either(...shapes: Shape[]): Shape {
  return [...new Set(shapes.flat())];
}

const jsonSchemaOf = (schema: z.ZodType, isClosed = false): Schema =>
  z.toJSONSchema(schema, {
    io: 'input',
    override: ({ jsonSchema }) => {
      if (typeof jsonSchema.const === 'string') jsonSchema.enum = [jsonSchema.const];
      if (isClosed && jsonSchema.properties) jsonSchema.additionalProperties = false;
    },
  });

/** Marks the list that a path such as `workerPools.subnets` leads to. */
function markSorted(shape: Shape, [key, ...rest]: readonly string[]): void {
  for (const schema of shape) {
    if (key === undefined) schema.isSorted = true;
    else if (schema.items) markSorted(shapeOf(schema.items), [key, ...rest]);
    else markSorted(shapeOf(schema.properties?.[key]), rest);
  }
}

const configs = new Map<KindName, Schema>();

function configSchema(kind: KindName): Schema {
  // This kind drops the keys that it does not read, and adds the name of its platform.
  const isPreInstall = kind === 'pre-install';
  const schema = configs.get(kind) ?? jsonSchemaOf(kindNamed(kind).schema, isPreInstall);
  configs.set(kind, schema);
  for (const path of kindNamed(kind).sortedLists ?? []) markSorted([schema], path.split('.'));
  const platform: Schema = { type: 'string', enum: [...PLATFORMS] };
  return isPreInstall ? { ...schema, properties: { ...schema.properties, platform } } : schema;
}

const COUNT: Schema = { type: 'integer' };
const WORKERS: Schema = {
  type: 'object',
  properties: { min: COUNT, max: COUNT, minVCpus: COUNT, maxVCpus: COUNT },
};

let backend: Shape | undefined;

/** The variables of a rule that is for some kinds. */
export function variableShapes(kinds: readonly KindName[]): ReadonlyMap<string, Shape> {
  backend ??= shapeOf(jsonSchemaOf(backendSchema));
  return new Map<string, Shape>([
    ['stack', [{ type: 'string' }]],
    ['kind', [{ type: 'string', enum: KIND_NAMES }]],
    ['config', kinds.map(configSchema)],
    ['backend', backend],
    ['workers', [WORKERS]],
  ]);
}
