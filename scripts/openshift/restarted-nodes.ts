import { waitFor } from '../support/wait';
import {
  approveRequests,
  isPending,
  kubeletAnswers,
  REQUESTS,
  requestsOf,
  SIGNERS,
  type CertificateRequest,
} from './certificate-requests';
import type { Kubernetes } from './kubernetes';
import { isTrue, NODES, type KubeObject, type Node } from './objects';

export const NODE_LEASES = {
  apiVersion: 'coordination.k8s.io/v1',
  kind: 'Lease',
  namespace: 'kube-node-lease',
};

interface Lease extends KubeObject {
  readonly spec?: { readonly renewTime?: string };
}

/** Requests from before this are those with which the node first joined. */
const joinedAt = ({ metadata }: Node): number => Date.parse(metadata.creationTimestamp ?? '');

/**
 * The nodes that wait for a certificate, since theirs expired while they were off. OpenShift
 * approves none for a node that it already knows.
 */
export async function lockedOut(kubernetes: Kubernetes, nodes: readonly Node[]): Promise<string[]> {
  const all = await kubernetes.list<CertificateRequest>(REQUESTS);
  const isLockedOut = (node: Node): boolean => {
    const own = requestsOf(all, node.metadata.name, joinedAt(node));
    const client = own.filter(({ spec }) => spec.signerName === SIGNERS.client);
    // A node that works needs no client certificate, whoever asks for one in its name.
    if (!isTrue(node, 'Ready')) return client.some(isPending);
    const serving = own.filter((one) => !client.includes(one));
    return client.some((one) => isTrue(one, 'Approved')) && serving.some(isPending);
  };
  return nodes.filter(isLockedOut).map(({ metadata }) => metadata.name);
}

async function obstacleOf(
  kubernetes: Kubernetes,
  name: string,
  since: number,
): Promise<string | undefined> {
  const node = await kubernetes.get<Node>({ ...NODES, name });
  if (!node) return undefined;
  const { hasClient, hasServing } = await approveRequests(kubernetes, name, joinedAt(node));
  // While all masters were off, nothing marked a node as not ready. Only its heartbeat tells.
  const lease = await kubernetes.get<Lease>({ ...NODE_LEASES, name });
  const isSilent = Date.parse(lease?.spec?.renewTime ?? '') < since;
  if (isSilent || !isTrue(node, 'Ready')) return `${name} is not ready`;
  if (!hasClient || hasServing || (await kubeletAnswers(kubernetes, name))) return undefined;
  return `${name} has not asked for its serving certificate`;
}

/** Approves the requests of these nodes, and no others, until each has been ready after `since`. */
export function waitForNodes(
  kubernetes: Kubernetes,
  nodes: readonly Node[],
  since: number,
): Promise<void> {
  const left = new Set(nodes.map(({ metadata }) => metadata.name));
  return waitFor('the nodes to be back', '30m', async () => {
    const obstacles: string[] = [];
    for (const name of left) {
      const obstacle = await obstacleOf(kubernetes, name, since);
      if (obstacle) obstacles.push(obstacle);
      else left.delete(name);
    }
    return obstacles.join('; ');
  });
}
