import { isUpgrading, readClusterVersion, runningVersion } from './cluster-version';
import type { Kubernetes } from './kubernetes';
import {
  isTrue,
  NODES,
  type Collection,
  type KubeObject,
  type Node,
  type WithConditions,
} from './objects';

export const OPERATORS: Collection = {
  apiVersion: 'config.openshift.io/v1',
  kind: 'ClusterOperator',
};

export type Operator = KubeObject & WithConditions;

export interface Health {
  version: string;
  isUpgrading: boolean;
  availableUpdates: string[];
  unhealthyOperators: string[];
  workers: { ready: number; all: number };
}

export async function healthOf(kubernetes: Kubernetes): Promise<Health> {
  const [version, operators, workers] = await Promise.all([
    readClusterVersion(kubernetes),
    kubernetes.list<Operator>(OPERATORS),
    kubernetes.list<Node>(NODES, { labelSelector: '!node-role.kubernetes.io/master' }),
  ]);
  return {
    version: runningVersion(version),
    isUpgrading: isUpgrading(version),
    availableUpdates: (version.status.availableUpdates ?? []).map((release) => release.version),
    unhealthyOperators: operators
      .filter((operator) => !isTrue(operator, 'Available') || isTrue(operator, 'Degraded'))
      .map(({ metadata }) => metadata.name),
    workers: { ready: workers.filter((node) => isTrue(node, 'Ready')).length, all: workers.length },
  };
}
