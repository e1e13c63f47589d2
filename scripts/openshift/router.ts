import type { KubeObject, Ref } from './objects';

type Labels = Readonly<Record<string, string>>;

interface Requirement {
  readonly key: string;
  readonly operator: 'In' | 'NotIn' | 'Exists' | 'DoesNotExist';
  readonly values?: readonly string[];
}

interface Taint {
  readonly key: string;
  readonly value?: string;
  readonly effect: string;
}

export interface Placement {
  readonly nodeSelector?: {
    readonly matchLabels?: Labels;
    readonly matchExpressions?: readonly Requirement[];
  };
  readonly tolerations?: readonly (Partial<Taint> & { readonly operator?: string })[];
}

/** An IngressController. */
export interface Router extends KubeObject {
  readonly spec?: { readonly nodePlacement?: Placement };
}

export const DEFAULT_ROUTER: Ref = {
  apiVersion: 'operator.openshift.io/v1',
  kind: 'IngressController',
  namespace: 'openshift-ingress-operator',
  name: 'default',
};

/** Every node of a worker's MachineSet has these, and they are the router's default selector. */
export const WORKER_LABELS: Labels = {
  'kubernetes.io/os': 'linux',
  'node-role.kubernetes.io/worker': '',
};

function meets(labels: Labels, { key, operator, values = [] }: Requirement): boolean {
  const value = labels[key];
  const isFound = value !== undefined && (!operator.endsWith('In') || values.includes(value));
  return isFound === ['In', 'Exists'].includes(operator);
}

/** Whether the router could run on a node, once that is ready and not cordoned. */
export function admitsRouter(
  { labels, taints }: { readonly labels: Labels; readonly taints: readonly Taint[] },
  { nodeSelector = { matchLabels: WORKER_LABELS }, tolerations = [] }: Placement = {},
): boolean {
  const { matchLabels = {}, matchExpressions = [] } = nodeSelector;
  const isTolerated = ({ key, value = '', effect }: Taint): boolean =>
    effect === 'PreferNoSchedule' ||
    key.startsWith('node.kubernetes.io/') ||
    tolerations.some(
      (one) =>
        (!one.key || one.key === key) &&
        (!one.effect || one.effect === effect) &&
        (one.operator === 'Exists' || (one.value ?? '') === value),
    );
  return (
    Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
    matchExpressions.every((requirement) => meets(labels, requirement)) &&
    taints.every(isTolerated)
  );
}
