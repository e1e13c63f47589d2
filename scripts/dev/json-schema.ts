import { z } from 'zod';
import { backendSchema } from '../../config/backend';
import { KIND_NAMES, kindNamed, type KindName } from '../../config/kinds';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

export function toJsonSchema(
  schema: z.ZodType,
  override?: (part: { jsonSchema: JsonSchema }) => void,
): JsonSchema {
  const { $schema, ...rest } = z.toJSONSchema(schema, { io: 'input', target: 'draft-7', override });
  return rest;
}

/** The loader reads a number or a switch as text, which is usual in labels and settings. */
function allowAnyScalarInMaps({ jsonSchema }: { jsonSchema: JsonSchema }): void {
  const values = jsonSchema.additionalProperties;
  if (typeof values !== 'object' || values.type !== 'string') return;
  jsonSchema.additionalProperties = { anyOf: [values, { type: 'number' }, { type: 'boolean' }] };
}

function fileSchema(kind: KindName): JsonSchema {
  const schema = toJsonSchema(kindNamed(kind).schema, allowAnyScalarInMaps);
  const { installConfig } = schema.properties ?? {};
  const path = { type: 'string', description: 'An install-config.yaml, relative to this file.' };
  return {
    ...schema,
    properties: {
      kind: { const: kind },
      backend: true,
      ...schema.properties,
      ...(typeof installConfig === 'object' && {
        installConfig: { anyOf: [installConfig, path as JsonSchema] },
      }),
    },
    patternProperties: { '^x-': true },
  };
}

/** The schema that editors use to complete and check a cluster file. */
export function clusterJsonSchema(): JsonSchema {
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'openshift-cdktf cluster file',
    type: 'object',
    required: ['kind'],
    properties: { kind: { enum: KIND_NAMES }, backend: toJsonSchema(backendSchema) },
    allOf: KIND_NAMES.map((kind) => ({
      if: { properties: { kind: { const: kind } }, required: ['kind'] },
      then: fileSchema(kind),
    })),
  };
}
