import { STORAGE_LABEL } from './data-foundation';
import type { Kubernetes } from './kubernetes';
import { PODS, type Collection, type KubeObject } from './objects';

export type StorageSystem = 'Data Foundation' | 'Portworx';

/** Portworx's operator keeps one for each node that it runs on, under the node's name. */
const PORTWORX_NODES: Collection = {
  apiVersion: 'core.libopenstorage.org/v1',
  kind: 'StorageNode',
};

interface PortworxNode extends KubeObject {
  readonly status?: { readonly nodeAttributes?: { readonly storage?: boolean } };
}

/** The nodes that may hold a storage system's data, by name. */
export async function storageNodes(
  kubernetes: Kubernetes,
  nodes: readonly KubeObject[],
): Promise<Map<string, StorageSystem>> {
  const [osds, portworx] = await Promise.all([
    kubernetes.list<{ spec: { nodeName?: string } }>(PODS, { labelSelector: 'app=rook-ceph-osd' }),
    kubernetes.list<PortworxNode>(PORTWORX_NODES),
  ]);
  const systems = new Map<string, StorageSystem>();
  for (const { metadata, status } of portworx) {
    if (status?.nodeAttributes?.storage !== false) systems.set(metadata.name, 'Portworx');
  }
  // Data Foundation runs only on nodes with its label, but stays there if the label goes.
  for (const { spec } of osds) if (spec.nodeName) systems.set(spec.nodeName, 'Data Foundation');
  for (const { metadata } of nodes) {
    if (STORAGE_LABEL in (metadata.labels ?? {})) systems.set(metadata.name, 'Data Foundation');
  }
  return systems;
}
