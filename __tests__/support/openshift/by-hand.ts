import type { OpenShift } from '.';
import { pathOf, refOf, type KubeObject, type Ref } from '../../../scripts/openshift/objects';

async function send({ apiserver }: OpenShift, ...call: Parameters<OpenShift['apiserver']['api']>) {
  const { status, text } = await apiserver.api(...call);
  if (status >= 300) throw new Error(text);
}

/** `oc create`. The cluster records who made an object, and `seed` would pass for the install. */
export function ocCreate(openshift: OpenShift, object: KubeObject) {
  const { name, ...collection } = refOf(object);
  const path = `${pathOf(collection)}?fieldManager=kubectl-create`;
  return send(openshift, 'POST', path, JSON.stringify(object));
}

/** `oc label`, where null removes a label. */
export function ocLabel(openshift: OpenShift, ref: Ref, labels: Record<string, string | null>) {
  const [path, body] = [`${pathOf(ref)}?fieldManager=kubectl-label`, { metadata: { labels } }];
  return send(openshift, 'PATCH', path, JSON.stringify(body), 'application/merge-patch+json');
}
