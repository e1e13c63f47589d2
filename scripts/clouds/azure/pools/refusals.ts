import {
  HARDWARE,
  INFRA,
  pathOf,
  pathOfPool,
  type PoolField,
} from '../../../../config/azure-upi/worker-pools';
import { STORAGE_LABEL } from '../../../openshift/data-foundation';
import { isOnInfra, ON_INFRA } from '../../../openshift/infra-workloads';
import type { Kubernetes } from '../../../openshift/kubernetes';
import { admitsRouter, WORKER_LABELS, type Placement } from '../../../openshift/router';
import { storageNodes, type StorageSystem } from '../../../openshift/storage-nodes';
import { boundsOf } from './autoscalers';
import { keysFromFile, marksOfMachine, marksOfNode, overlay, type Marks } from './marks';
import { isMarked, OC, POOL_LABEL, type Machine } from './objects';
import { growthOf, isOutdated, type PoolPlan, type SetPlan } from './plan';
import { nodeOf, type Survey } from './survey';

/** A reason not to go on, and the fields whose difference it rules out. */
export interface Refusal {
  readonly fields: readonly string[];
  readonly reason: string;
}

const COUNTS = ['replicas', 'zones', 'autoscaling'] as const;

function refuse({ name }: PoolPlan, fields: readonly PoolField[], reason: string): Refusal {
  return { fields: [pathOfPool(name), ...fields.map((field) => pathOf(name, field))], reason };
}

const changesBounds = ({ liveAutoscaler, wantedAutoscaler }: SetPlan): boolean =>
  boundsOf(liveAutoscaler) !== boundsOf(wantedAutoscaler);

function autoscalerRefusals(plan: PoolPlan): Refusal[] {
  return plan.sets.flatMap((set) => {
    const { liveAutoscaler: theirs } = set;
    if (!theirs || isMarked(theirs)) return [];
    const { name } = theirs.metadata;
    const reason = `The MachineAutoscaler ${name} was made by hand, and keeps ${set.name} within ${boundsOf(theirs)}. Write that into the file, delete it, or hand it over: ${OC} label machineautoscaler ${name} ${POOL_LABEL}=${plan.name}`;
    return !set.wanted || changesBounds(set) ? refuse(plan, COUNTS, reason) : [];
  });
}

/** How a node is freed of a system's data, and how it is replaced with it. */
const PROCEDURES: Record<StorageSystem, { readonly freeing: string; readonly replacing: string }> =
  {
    'Data Foundation': {
      freeing: `Move the storage to other nodes and remove their label ${STORAGE_LABEL} first.`,
      replacing: `Red Hat's "Replacing nodes" for Data Foundation`,
    },
    Portworx: {
      freeing:
        "Move the volumes to other nodes, and decommission these by Portworx's procedure first.",
      replacing: "Portworx's procedure for decommissioning a node",
    },
  };

function mayShrink(set: SetPlan): boolean {
  const least = changesBounds(set) ? set.wantedAutoscaler?.spec.minReplicas : undefined;
  return growthOf(set) < 0 || (least !== undefined && least < (set.live?.spec.replicas ?? 0));
}

function storageRefusals(plan: PoolPlan, storage: ReadonlyMap<string, StorageSystem>): Refusal[] {
  const holds = ({ status }: Machine): boolean => storage.has(status?.nodeRef?.name ?? '');
  const holder = plan.sets.flatMap(({ machines }) => machines).find(holds);
  const system = storage.get(holder?.status?.nodeRef?.name ?? '');
  if (!holder || !system) return [];
  const fact = `The pool ${plan.name} holds ${system} storage, as on ${holder.metadata.name}`;
  const shrinking = `${fact}, so taking machines away could lose its data. ${PROCEDURES[system].freeing}`;
  const replacing = `${fact}, so replacing its machines could lose its data. Edit its MachineSets, replace each node by ${PROCEDURES[system].replacing}, and deploy then.`;
  const isReplaced = plan.sets.some((set) =>
    set.machines.some((one) => holds(one) && isOutdated(one, set)),
  );
  return [
    ...(plan.sets.some(mayShrink) ? [refuse(plan, COUNTS, shrinking)] : []),
    ...(isReplaced ? [refuse(plan, HARDWARE, replacing)] : []),
  ];
}

/** The labels and taints that a set's nodes will have. */
function nodesToBe(set: SetPlan, marks: Marks | undefined, survey: Survey): Marks[] {
  if (!set.wanted?.spec.replicas || !marks) return [];
  const fresh = marksOfMachine(set.wanted.spec.template);
  const staying = set.machines.flatMap((machine) => {
    const node = nodeOf(machine, survey);
    if (!node || isOutdated(machine, set)) return [];
    return overlay(marksOfNode(node), keysFromFile(machine), marks);
  });
  return [{ ...fresh, labels: { ...WORKER_LABELS, ...fresh.labels } }, ...staying];
}

/** Where the router will be allowed, once it has followed the infra nodes in or out. */
function placementToBe(plans: readonly PoolPlan[], now?: Placement): Placement | undefined {
  const infra = plans.find(({ name }) => name === INFRA);
  if (infra?.pool) return now ?? ON_INFRA;
  return infra && isOnInfra(now) ? undefined : now;
}

function routerRefusals(plans: readonly PoolPlan[], survey: Survey): Refusal[] {
  const placement = survey.router?.spec?.nodePlacement;
  const nodesOf = ({ sets }: PoolPlan): Marks[] =>
    sets
      .flatMap(({ machines }) => machines.flatMap((one) => nodeOf(one, survey) ?? []))
      .map(marksOfNode);
  const ours = new Set(
    plans.flatMap(({ sets }) =>
      sets.flatMap(({ machines }) => machines.map((one) => nodeOf(one, survey))),
    ),
  );
  const after = [
    ...[...survey.nodes.values()].filter((node) => !ours.has(node)).map(marksOfNode),
    ...plans.flatMap(({ sets, marks }) => sets.flatMap((set) => nodesToBe(set, marks, survey))),
  ];
  const toBe = placementToBe(plans, placement);
  if (!survey.router || after.some((node) => admitsRouter(node, toBe))) return [];
  const reason =
    'This would leave the router without nodes, and cut off the console and every route. Keep two nodes that it can run on, or give it others first: a pool without taints, or `infra`.';
  return plans
    .filter((plan) => nodesOf(plan).some((node) => admitsRouter(node, placement)))
    .map((plan) => refuse(plan, [...COUNTS, ...HARDWARE, 'labels', 'taints'], reason));
}

export async function refusalsOf(
  kubernetes: Kubernetes,
  plans: readonly PoolPlan[],
  survey: Survey,
): Promise<Refusal[]> {
  const storage = await storageNodes(kubernetes, [...survey.nodes.values()]);
  return [
    ...plans.flatMap((plan) => [...storageRefusals(plan, storage), ...autoscalerRefusals(plan)]),
    ...routerRefusals(plans, survey),
  ];
}
