import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY } from '../../tools';

export type Type = string | ['list' | 'set' | 'map', Type] | ['object', Record<string, Type>];

export interface Attribute {
  type: Type;
  required?: boolean;
  optional?: boolean;
  computed?: boolean;
  deprecated?: boolean;
}

export interface Block {
  attributes?: Record<string, Attribute>;
  block_types?: Record<
    string,
    {
      nesting_mode: 'single' | 'list' | 'set';
      block: Block;
      min_items?: number;
      max_items?: number;
    }
  >;
}

interface Schema {
  version: number;
  block: Block;
}

/** The real provider's schema for the types in use, as `npm run generate:ibm` wrote it. */
export const SCHEMA: {
  provider: Schema;
  resource_schemas: Record<string, Schema>;
  data_source_schemas: Record<string, Schema>;
} = JSON.parse(readFileSync(join(REPOSITORY, '.gen/ibm-schema.json'), 'utf8'));

/** The constructs declare this one by hand. */
SCHEMA.data_source_schemas.ibm_resource_tag = {
  version: 0,
  block: {
    attributes: {
      id: { type: 'string', optional: true, computed: true },
      resource_id: { type: 'string', optional: true },
      resource_type: { type: 'string', optional: true },
      tag_type: { type: 'string', optional: true },
      tags: { type: ['set', 'string'], computed: true },
    },
  },
};

const NESTING = { single: 1, list: 2, set: 3 };

function wireBlock({ attributes = {}, block_types = {} }: Block): object {
  return {
    attributes: Object.entries(attributes).map(([name, attribute]) => ({
      ...attribute,
      name,
      type: Buffer.from(JSON.stringify(attribute.type)),
    })),
    nested: Object.entries(block_types).map(([name, nested]) => ({
      name,
      block: wireBlock(nested.block),
      nesting: NESTING[nested.nesting_mode],
      min: nested.min_items,
      max: nested.max_items,
    })),
  };
}

const wireSchema = ({ version, block }: Schema) => ({ version, block: wireBlock(block) });
const wireSchemas = (schemas: Record<string, Schema>) =>
  Object.entries(schemas).map(([name, schema]) => ({ name, schema: wireSchema(schema) }));

export const WIRE_SCHEMAS = {
  provider: wireSchema(SCHEMA.provider),
  resources: wireSchemas(SCHEMA.resource_schemas),
  dataSources: wireSchemas(SCHEMA.data_source_schemas),
  capabilities: { schemaOptional: true },
};

/** The type of each attribute and nested block. */
export function typesOf({ attributes = {}, block_types = {} }: Block): Record<string, Type> {
  return Object.fromEntries([
    ...Object.entries(attributes).map(([name, { type }]) => [name, type]),
    ...Object.entries(block_types).map(([name, { nesting_mode, block }]) => {
      const object = ['object', typesOf(block)];
      return [name, nesting_mode === 'single' ? object : [nesting_mode, object]];
    }),
  ]);
}
