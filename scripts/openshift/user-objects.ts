import { canonicalJson } from '../../config/fields';
import { identityOf } from '../../config/install-config/manifest-objects';
import { isMapping } from '../../config/mapping';
import { RequestError } from '../support/request';
import { waitFor } from '../support/wait';
import type { Kubernetes } from './kubernetes';
import type { KeyTree, KubeObject, Managed, Ref } from './objects';
import { takeOver } from './take-over';

const MANAGER = 'openshift-cdktf-manifests';

/** Without what the cluster itself writes, which an exported object still has. */
function declared(object: KubeObject, { namespace }: Ref): KubeObject {
  const { status, ...rest } = object as Managed & { status?: unknown };
  const { managedFields, resourceVersion, uid, generation, creationTimestamp, ...metadata } =
    rest.metadata;
  return { ...rest, metadata: { ...metadata, namespace } };
}

function pathsThatDiffer(live: unknown, wanted: unknown, path = ''): string[] {
  if (canonicalJson(live) === canonicalJson(wanted)) return [];
  if (!isMapping(live) || !isMapping(wanted)) return [path];
  return Object.keys({ ...live, ...wanted }).flatMap((key) =>
    pathsThatDiffer(live[key], wanted[key], path ? `${path}.${key}` : key),
  );
}

/** How the cluster's copy of an object differs. It names keys, since a value may be a secret. */
export async function differenceOf(
  kubernetes: Kubernetes,
  object: KubeObject,
): Promise<string | undefined> {
  const ref = object.metadata.name ? await kubernetes.locate(object) : undefined;
  const live = ref && (await kubernetes.get(ref));
  if (!ref || !live) return 'missing';
  try {
    const applied = await kubernetes.apply(declared(object, ref), {
      manager: MANAGER,
      ref,
      dryRun: true,
    });
    const paths = pathsThatDiffer(declared(live, ref), declared(applied, ref));
    return paths.length > 0 ? `differs in ${paths.slice(0, 5).join(', ')}` : undefined;
  } catch (error) {
    // The deploy reports why. It may also pass there, after another object has been applied.
    if (error instanceof RequestError && error.status)
      return `refuses the object with ${error.status}`;
    throw error;
  }
}

const FIRST_KINDS = ['CustomResourceDefinition', 'Namespace', 'OperatorGroup', 'Subscription'];

/**
 * Applies users' objects server-side, beginning with those that others need.
 * @param firstKeys by identity, the keys that the user gave the install
 */
export async function applyObjects(
  kubernetes: Kubernetes,
  objects: readonly KubeObject[],
  firstKeys: Readonly<Record<string, KeyTree>>,
): Promise<void> {
  const isFirst = ({ kind }: KubeObject): boolean => FIRST_KINDS.includes(kind);
  const first = FIRST_KINDS.flatMap((kind) => objects.filter((object) => object.kind === kind));
  for (const object of [...first, ...objects.filter((one) => !isFirst(one))]) {
    let ref: Ref | undefined;
    await waitFor(`the kind of ${identityOf(object)}`, '10m', async () => {
      ref = await kubernetes.locate(object);
      return ref ? undefined : `the cluster has no ${object.kind} in ${object.apiVersion}`;
    });
    console.log(`Applying ${identityOf(object)}.`);
    const keys = firstKeys[identityOf(object)];
    if (keys) await takeOver(kubernetes, ref as Ref, keys, MANAGER);
    await kubernetes.apply(declared(object, ref as Ref), { manager: MANAGER, ref });
  }
}
