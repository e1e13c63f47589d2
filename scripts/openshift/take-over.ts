import { isMapping, mapValues } from '../../config/mapping';
import type { Kubernetes } from './kubernetes';
import {
  BOOTSTRAP_MANAGER,
  type KeyTree,
  type KubeObject,
  type Managed,
  type Ref,
} from './objects';

const treeOf = (value: unknown): KeyTree => (isMapping(value) ? mapValues(value, treeOf) : {});

/** The keys that an object has once it is stored. A list counts as one key. */
export function storedKeysOf(object: KubeObject): KeyTree {
  const { stringData, ...keys } = treeOf(object);
  return stringData ? { ...keys, data: { ...keys.data, ...stringData } } : keys;
}

const isEmpty = (tree: KeyTree): boolean => Object.keys(tree).length === 0;

/** Parts a manager's fields, which are written `f:<key>`, into those among `keys` and the rest. */
function split(fields: KeyTree, keys: KeyTree): [among: KeyTree, rest: KeyTree] {
  const among: Record<string, KeyTree> = {};
  const rest: Record<string, KeyTree> = {};
  for (const [field, below] of Object.entries(fields)) {
    const key = field.slice('f:'.length);
    const named = Object.hasOwn(keys, key) ? keys[key] : undefined;
    const hasKeys = Object.keys(below).some((one) => one.startsWith('f:'));
    const [inside, outside] = named && hasKeys ? split(below, named) : [below, {}];
    if (!named) rest[field] = below;
    // With none of another's keys in it, a mapping may go as a whole.
    else if (Object.keys(outside).every((one) => one === '.')) among[field] = below;
    else {
      rest[field] = outside;
      if (!isEmpty(inside)) among[field] = inside;
    }
  }
  return [among, rest];
}

/**
 * An apply drops only the keys that its own manager wrote, so that manager takes over those which
 * the user gave the install. The object may be the installer's own, whose other keys must stay.
 */
export async function takeOver(
  kubernetes: Kubernetes,
  ref: Ref,
  keys: KeyTree,
  manager: string,
): Promise<void> {
  const { managedFields: entries = [], resourceVersion } =
    (await kubernetes.get<Managed>(ref))?.metadata ?? {};
  const first = entries.find((one) => one.manager === BOOTSTRAP_MANAGER && !one.subresource);
  if (!first || entries.some((one) => one.manager === manager)) return;
  const [among, rest] = split(first.fieldsV1 ?? {}, keys);
  const managedFields = [
    ...entries.filter((entry) => entry !== first),
    { ...first, fieldsV1: rest },
    { ...first, fieldsV1: among, manager, operation: 'Apply' },
  ];
  await kubernetes.patch(ref, { metadata: { managedFields, resourceVersion } });
}
