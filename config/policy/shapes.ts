import { z } from 'zod';
import { backendSchema } from '../backend';
import { KIND_NAMES, kindNamed, type KindName } from '../kinds';
import { PLATFORMS } from '../pre-install/schema';

export type Schema = z.core.JSONSchema.JSONSchema;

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

const configs = new Map<KindName, Schema>();

function configSchema(kind: KindName): Schema {
  // This kind drops the keys that it does not read, and adds the name of its platform.
  const isPreInstall = kind === 'pre-install';
  const schema = configs.get(kind) ?? jsonSchemaOf(kindNamed(kind).schema, isPreInstall);
  configs.set(kind, schema);
  const platform: Schema = { type: 'string', enum: [...PLATFORMS] };
  return isPreInstall ? { ...schema, properties: { ...schema.properties, platform } } : schema;
}

let backend: Shape | undefined;

/** The variables of a rule that is for some kinds. */
export function variableShapes(kinds: readonly KindName[]): ReadonlyMap<string, Shape> {
  backend ??= shapeOf(jsonSchemaOf(backendSchema));
  return new Map<string, Shape>([
    ['stack', [{ type: 'string' }]],
    ['kind', [{ type: 'string', enum: KIND_NAMES }]],
    ['config', kinds.map(configSchema)],
    ['backend', backend],
  ]);
}
