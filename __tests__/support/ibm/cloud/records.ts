// What the cloud stores as it is given. The events are `<type>.create <name>` and so on.
import type { Cloud } from './cloud';
import { ApiError, type Attributes } from './model';
import { NETWORK_RULES, notFound } from './network';
import { SERVICE_RULES } from './services';

const RULES = { ...NETWORK_RULES, ...SERVICE_RULES };

export const recordEvent = (type: string, verb: string, { name }: Attributes) =>
  `${type}.${verb} ${name ?? ''}`.trim();

export const recordOf = (cloud: Cloud, type: string, id: string) =>
  cloud.find(type, id) ?? notFound(type);

const defined = (values: Attributes) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined));

export function createRecord(cloud: Cloud, type: string, given: Attributes, region = '') {
  return cloud.change(recordEvent(type, 'create', given), () => {
    const decided = RULES[type]!.decide(cloud, given, region);
    cloud.store(type, decided.id, { ...decided, ...defined(given) });
    return recordOf(cloud, type, decided.id);
  });
}

export function updateRecord(cloud: Cloud, type: string, id: string, edits: Attributes) {
  const record = recordOf(cloud, type, id);
  return cloud.change(recordEvent(type, 'update', { ...record, ...defined(edits) }), () =>
    Object.assign(record, defined(edits)),
  );
}

export function deleteRecord(cloud: Cloud, type: string, id: string) {
  const record = recordOf(cloud, type, id);
  return cloud.change(recordEvent(type, 'delete', record), () => {
    if (RULES[type]!.isUsed?.(cloud, record)) throw new ApiError(409, 'in_use', `${id} is in use.`);
    cloud.remove(type, id);
    Reflect.deleteProperty(cloud.tags, `${record.crn}`);
  });
}
