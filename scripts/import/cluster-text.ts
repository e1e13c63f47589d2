import { Document, isScalar, visit } from 'yaml';
import { z } from 'zod';
import { canonicalJson } from '../../config/fields';
import type { KindName } from '../../config/kinds';
import { isMapping, mapValues } from '../../config/mapping';
import type { Imported } from './importer';

const WIDTH = 100;

function unwrap(schema: z.core.$ZodType): z.core.$ZodType {
  const { def } = schema._zod;
  return 'innerType' in def ? unwrap(def.innerType as z.core.$ZodType) : schema;
}

/** Leaves out what the schema would fill in anyway, and mappings that end up empty. */
function withoutDefaults(value: unknown, schema: z.core.$ZodType = z.unknown()): unknown {
  if (canonicalJson(value) === canonicalJson(z.safeParse(schema, undefined).data)) return undefined;
  const inner = unwrap(schema);
  if (Array.isArray(value)) {
    const element = inner instanceof z.ZodArray ? inner.element : undefined;
    return value.map((item: unknown) => withoutDefaults(item, element) ?? item);
  }
  if (!isMapping(value)) return value;
  const shape = new Map(Object.entries(inner instanceof z.ZodObject ? inner._zod.def.shape : {}));
  const kept = Object.entries(
    mapValues(value, (item, key) => withoutDefaults(item, shape.get(key))),
  ).filter(([, item]) => item !== undefined);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

function comment(note: string): string {
  // A line break in a user's text would end the comment.
  const words = note.split(/[\s\p{C}]+/u).join(' ');
  const lines = words.match(new RegExp(`\\S.{0,${WIDTH - 5}}(?= |$)|\\S+`, 'g')) ?? [];
  return `# - ${lines.join('\n#   ')}\n`;
}

/** The cluster file, with the notes as comments above it. */
export function clusterText(
  kind: KindName,
  { fields, notes }: Imported,
  schema: z.ZodType,
): string {
  const content = { kind, ...(withoutDefaults(fields, schema) as object) };
  const document = new Document(content, { aliasDuplicateObjects: false, compat: 'yaml-1.1' });
  visit(document, {
    Seq(_key, list) {
      list.flow = list.items.every(isScalar) && JSON.stringify(list).length < WIDTH / 2;
    },
    Map(key, map) {
      const isFlat = map.items.every(({ value }) => isScalar(value));
      map.flow = typeof key === 'number' && isFlat && JSON.stringify(map).length < WIDTH - 5;
    },
  });
  const head = notes.length > 0 ? `# Read before deploying:\n${notes.map(comment).join('')}\n` : '';
  return head + document.toString({ lineWidth: 0 });
}
