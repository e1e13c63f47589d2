import { Root, type Type } from 'protobufjs';
import { mapValues } from '../../../../config/mapping';

/** The fields of plugin protocol 5 that are used here, as `name: [number, type]`. `[]` repeats. */
const MESSAGES: Record<string, Record<string, [number, string]>> = {
  Empty: {},
  Packed: { msgpack: [1, 'bytes'] },
  Json: { json: [1, 'bytes'] },
  Diagnostic: { severity: [1, 'int32'], summary: [2, 'string'] },
  Step: { name: [1, 'string'] },
  Path: { steps: [1, 'Step[]'] },
  Attribute: {
    name: [1, 'string'],
    type: [2, 'bytes'],
    required: [4, 'bool'],
    optional: [5, 'bool'],
    computed: [6, 'bool'],
    sensitive: [7, 'bool'],
    deprecated: [9, 'bool'],
  },
  Nested: {
    name: [1, 'string'],
    block: [2, 'Block'],
    nesting: [3, 'int32'],
    min: [4, 'int64'],
    max: [5, 'int64'],
  },
  Block: { attributes: [2, 'Attribute[]'], nested: [3, 'Nested[]'] },
  Schema: { version: [1, 'int64'], block: [2, 'Block'] },
  NamedSchema: { name: [1, 'string'], schema: [2, 'Schema'] },
  Capabilities: { schemaOptional: [2, 'bool'] },
  Schemas: {
    provider: [1, 'Schema'],
    resources: [2, 'NamedSchema[]'],
    dataSources: [3, 'NamedSchema[]'],
    capabilities: [6, 'Capabilities'],
  },
  Diagnostics: { diagnostics: [1, 'Diagnostic[]'] },
  Config: { config: [1, 'Packed'] },
  Configure: { config: [2, 'Packed'] },
  Typed: { type: [1, 'string'], value: [2, 'Packed'] },
  State: { state: [1, 'Packed'], diagnostics: [2, 'Diagnostic[]'] },
  Upgrade: { type: [1, 'string'], raw: [3, 'Json'] },
  Change: {
    type: [1, 'string'],
    prior: [2, 'Packed'],
    next: [3, 'Packed'],
    config: [4, 'Packed'],
    // In a request to apply. A request to plan has the prior one here.
    note: [5, 'bytes'],
  },
  Planned: {
    state: [1, 'Packed'],
    replace: [2, 'Path[]'],
    note: [3, 'bytes'],
    diagnostics: [4, 'Diagnostic[]'],
    legacy: [5, 'bool'],
  },
  Applied: { state: [1, 'Packed'], diagnostics: [3, 'Diagnostic[]'], legacy: [4, 'bool'] },
  Import: { type: [1, 'string'], id: [2, 'string'] },
  Imported: { resources: [1, 'Typed[]'], diagnostics: [2, 'Diagnostic[]'] },
};

const CALLS = {
  GetSchema: ['Empty', 'Schemas'],
  PrepareProviderConfig: ['Config', 'State'],
  Configure: ['Configure', 'Diagnostics'],
  ValidateResourceTypeConfig: ['Typed', 'Diagnostics'],
  ValidateDataSourceConfig: ['Typed', 'Diagnostics'],
  UpgradeResourceState: ['Upgrade', 'State'],
  ReadResource: ['Typed', 'State'],
  PlanResourceChange: ['Change', 'Planned'],
  ApplyResourceChange: ['Change', 'Applied'],
  ImportResourceState: ['Import', 'Imported'],
  ReadDataSource: ['Typed', 'State'],
  Stop: ['Empty', 'Empty'],
  Shutdown: ['Empty', 'Empty'],
} as const;

export type Call = keyof typeof CALLS;

export interface Packed {
  msgpack: Uint8Array;
}

/** The fields of every request; each call has some of them. */
export interface Message {
  type: string;
  id: string;
  value: Packed;
  config: Packed;
  prior: Packed;
  next: Packed;
  /** What the plan noted for the apply: Terraform's "private" data. */
  note: Uint8Array;
  raw: { json: Uint8Array };
}

const root = Root.fromJSON({
  nested: mapValues(MESSAGES, (fields) => ({
    fields: mapValues(fields, ([id, type]) =>
      type.endsWith('[]') ? { id, type: type.slice(0, -2), rule: 'repeated' } : { id, type },
    ),
  })),
});

const writer = (type: Type) => (value: object) => Buffer.from(type.encode(value).finish());
const reader = (type: Type) => (bytes: Buffer) => type.decode(bytes);

export const SERVICE = mapValues(CALLS, ([request, response], name) => ({
  path: name === 'Shutdown' ? '/plugin.GRPCController/Shutdown' : `/tfplugin5.Provider/${name}`,
  requestStream: false,
  responseStream: false,
  requestSerialize: writer(root.lookupType(request)),
  requestDeserialize: reader(root.lookupType(request)),
  responseSerialize: writer(root.lookupType(response)),
  responseDeserialize: reader(root.lookupType(response)),
}));
