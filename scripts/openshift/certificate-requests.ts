import { asn1, pem, pki } from 'node-forge';
import type { Kubernetes } from './kubernetes';
import { refOf, type Collection, type KubeObject, type WithConditions } from './objects';

export const REQUESTS: Collection = {
  apiVersion: 'certificates.k8s.io/v1',
  kind: 'CertificateSigningRequest',
};

export const BOOTSTRAPPER =
  'system:serviceaccount:openshift-machine-config-operator:node-bootstrapper';
export const SIGNERS = {
  client: 'kubernetes.io/kube-apiserver-client-kubelet',
  serving: 'kubernetes.io/kubelet-serving',
};

export interface CertificateRequest extends KubeObject, WithConditions {
  readonly spec: {
    readonly request: string;
    readonly signerName: string;
    readonly username?: string;
  };
}

const partsOf = (node?: asn1.Asn1): asn1.Asn1[] => (Array.isArray(node?.value) ? node.value : []);

/** As `name=value`, sorted. node-forge's own reader takes only RSA keys, which kubelets do not use. */
function subjectOf(request: string): string[] {
  try {
    const [block] = pem.decode(Buffer.from(request, 'base64').toString());
    const subject = partsOf(partsOf(asn1.fromDer(block?.body ?? ''))[0])[1];
    return partsOf(subject)
      .flatMap(partsOf)
      .map(partsOf)
      .map(
        ([type, text]) =>
          `${pki.oids[asn1.derToOid(type?.value as never)]}=${text?.value as string}`,
      )
      .sort();
  } catch {
    return [];
  }
}

function isOfNode({ spec }: CertificateRequest, node: string): boolean {
  const user = `system:node:${node}`;
  const sender = { [SIGNERS.client]: BOOTSTRAPPER, [SIGNERS.serving]: user }[spec.signerName];
  return (
    sender !== undefined &&
    spec.username === sender &&
    subjectOf(spec.request).join('\n') === `commonName=${user}\norganizationName=system:nodes`
  );
}

/**
 * Approves what one node has asked for since its machine was made, and nothing else.
 * @returns whether the node has its serving certificate, which it asks for last
 */
export async function approveNode(
  kubernetes: Kubernetes,
  node: string,
  since: number,
): Promise<boolean> {
  const requests = (await kubernetes.list<CertificateRequest>(REQUESTS)).filter(
    (one) => isOfNode(one, node) && Date.parse(one.metadata.creationTimestamp ?? '') >= since,
  );
  for (const request of requests.filter(({ status }) => !status?.conditions?.length)) {
    console.log(`Approving the certificate request ${request.metadata.name} of ${node}.`);
    const conditions = [{ type: 'Approved', status: 'True', reason: 'RebuiltMaster' }];
    await kubernetes.patch(refOf(request), { status: { conditions } }, 'approval');
  }
  return requests.some(({ spec }) => spec.signerName === SIGNERS.serving);
}
