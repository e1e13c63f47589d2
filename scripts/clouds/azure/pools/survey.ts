import type { WantedPools } from '../../../../config/azure-upi/wanted-pools';
import { INFRA, WORKER } from '../../../../config/azure-upi/worker-pools';
import { BOOTSTRAP_MANAGER, NODES, refOf, type KubeObject } from '../../../openshift/objects';
import { DEFAULT_ROUTER, type Router } from '../../../openshift/router';
import type { Ledger } from '../running/ledger';
import type { RunningCluster } from '../running/part';
import { CLUSTER_AUTOSCALER } from './autoscalers';
import { setName } from './machine-set';
import {
  MACHINE_AUTOSCALERS,
  MACHINE_SETS,
  MACHINES,
  POOL_LABEL,
  zoneOf,
  type Machine,
  type MachineAutoscaler,
  type MachineSet,
  type WorkerNode,
} from './objects';

/** What a cluster has, whoever made it. */
export interface Survey {
  readonly sets: readonly MachineSet[];
  readonly machines: readonly Machine[];
  readonly nodes: ReadonlyMap<string, WorkerNode>;
  readonly autoscalers: readonly MachineAutoscaler[];
  readonly clusterAutoscaler?: KubeObject;
  readonly router?: Router;
  /** Whether the last file that was deployed had `infra`. */
  readonly hadInfra?: boolean;
}

export async function takeSurvey({ kubernetes, store }: RunningCluster): Promise<Survey> {
  const [sets, machines, nodes, autoscalers, clusterAutoscaler, router, ledger] = await Promise.all(
    [
      kubernetes.list<MachineSet>(MACHINE_SETS),
      kubernetes.list<Machine>(MACHINES),
      kubernetes.list<WorkerNode>(NODES),
      kubernetes.list<MachineAutoscaler>(MACHINE_AUTOSCALERS),
      kubernetes.get(refOf(CLUSTER_AUTOSCALER)),
      kubernetes.get<Router>(DEFAULT_ROUTER),
      store.read('applied.json'),
    ],
  );
  const hadInfra = Boolean(ledger && INFRA in (JSON.parse(ledger) as Ledger).applied);
  const byName = new Map(nodes.map((node) => [node.metadata.name, node]));
  return { sets, machines, nodes: byName, autoscalers, clusterAutoscaler, router, hadInfra };
}

export function nodeOf({ status }: Machine, { nodes }: Survey): WorkerNode | undefined {
  return status?.nodeRef && nodes.get(status.nodeRef.name);
}

/** A selector cannot change, so whoever manages it made the set. */
function makerOf({ metadata }: MachineSet): string {
  const { managedFields = [] } = metadata;
  const entry = managedFields.find(({ fieldsV1 }) => /"f:selector"/.test(JSON.stringify(fieldsV1)));
  return entry?.manager ?? '';
}

/** The pool that a MachineSet belongs to. One that was made by hand has none. */
export function poolOfSet(
  set: MachineSet,
  wanted: WantedPools,
  { hadInfra }: Survey,
): string | undefined {
  const { name, labels = {} } = set.metadata;
  const pool = labels[POOL_LABEL];
  // A copy that was made by hand has the label too, but another name.
  const isNamedFor = (candidate: string): boolean =>
    name === setName(wanted, candidate, zoneOf(set));
  if (pool !== undefined) return isNamedFor(pool) ? pool : undefined;

  // Version 0.1.0 labelled nothing, and Red Hat's procedure for infra nodes gives the same names.
  if (isNamedFor(WORKER)) return WORKER;
  if (!isNamedFor(INFRA) || makerOf(set) !== BOOTSTRAP_MANAGER) return undefined;
  const isInFile = wanted.pools.some((one) => one.name === INFRA);
  return isInFile || hadInfra ? INFRA : undefined;
}
