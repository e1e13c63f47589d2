import { canonicalJson } from '../../config/fields';
import { identityOf } from '../../config/install-config/manifest-objects';
import { isMapping } from '../../config/mapping';
import { RequestError } from '../support/request';
import { waitFor } from '../support/wait';
import type { Kubernetes } from './kubernetes';
import type { KubeObject, Ref } from './objects';

const MANAGER = 'openshift-cdktf-manifests';

/** Creates the manifests of an install. */
const BOOTSTRAP_MANAGER = 'cluster-bootstrap';

interface Managed extends KubeObject {
  readonly metadata: KubeObject['metadata'] & {
    readonly managedFields?: readonly { readonly manager: string; readonly subresource?: string }[];
  };
}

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

/** An apply drops only the keys that its own manager wrote, so ours takes over those of the install. */
async function takeOver(kubernetes: Kubernetes, ref: Ref): Promise<void> {
  const { managedFields: entries = [], resourceVersion } =
    (await kubernetes.get<Managed>(ref))?.metadata ?? {};
  const first = entries.find(
    ({ manager, subresource }) => manager === BOOTSTRAP_MANAGER && !subresource,
  );
  if (!first || entries.some(({ manager }) => manager === MANAGER)) return;
  const managedFields = entries.map((entry) =>
    entry === first ? { ...entry, manager: MANAGER, operation: 'Apply' } : entry,
  );
  await kubernetes.patch(ref, { metadata: { managedFields, resourceVersion } });
}

const FIRST_KINDS = ['CustomResourceDefinition', 'Namespace', 'OperatorGroup', 'Subscription'];

/** Applies users' objects server-side, beginning with those that others need. */
export async function applyObjects(
  kubernetes: Kubernetes,
  objects: readonly KubeObject[],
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
    await takeOver(kubernetes, ref as Ref);
    await kubernetes.apply(declared(object, ref as Ref), { manager: MANAGER, ref });
  }
}
