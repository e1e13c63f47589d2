import { messageOf } from '../../../../config/problems';
import type { PartName, Wanted } from '../../../../constructs/azure/running/parts';
import type { ClientOptions, Kubernetes } from '../../../openshift/kubernetes';
import { connect } from './connect';
import { editedFields, readLedger, type Ledger } from './ledger';
import type { ClusterInAzure, Difference } from './part';
import { parts } from './parts';

type Found = Difference & { readonly part: PartName };

export interface Comparison {
  readonly ledger?: Ledger;
  /** Missing if the cluster could not be read. */
  readonly kubernetes?: Kubernetes;
  /** Why not. */
  readonly unreachable: string;
  readonly due: readonly Found[];
  readonly held: readonly Found[];
}

async function fromEachPart(
  look: (...entry: (typeof parts)[number]) => Promise<Difference[]> | undefined,
): Promise<Found[]> {
  const found = parts.map(async ([name, part]) =>
    ((await look(name, part)) ?? []).map((one) => ({ ...one, part: name })),
  );
  return (await Promise.all(found)).flat();
}

/** Without the cluster, the file is compared with what the last deploy applied. */
function unseenEdits(edited: readonly string[], seen: readonly Found[]): Found[] {
  const known = [...parts.flatMap(([, part]) => part.seenInAzure ?? []), ...seen.map(({ field }) => field)];
  return edited
    .filter((field) => !known.includes(field))
    .map((field) => ({ field, file: 'edited', cluster: 'not read' }) as Found);
}

/** Reads the cluster once, and sorts how it differs from the file into what is due and what is held. */
export async function compare(
  cluster: ClusterInAzure,
  wanted: Wanted,
  options?: ClientOptions,
): Promise<Comparison> {
  const [ledger, found] = await Promise.all([
    readLedger(cluster.store),
    fromEachPart((name, part) => part.inAzure?.(cluster, wanted[name])),
  ]);
  const edited = ledger ? editedFields(ledger, wanted) : [];
  let kubernetes: Kubernetes | undefined;
  let unreachable = '';
  try {
    const running = { ...cluster, kubernetes: await connect(cluster.store, options) };
    found.push(...(await fromEachPart((name, part) => part.inCluster?.(running, wanted[name]))));
    ({ kubernetes } = running);
  } catch (error) {
    unreachable = messageOf(error);
    found.push(...unseenEdits(edited, found));
  }
  const isHeld = ({ field, isEdit }: Found): boolean =>
    !isEdit && (!ledger || (ledger.held.includes(field) && !edited.includes(field)));
  const [due, held] = [found.filter((one) => !isHeld(one)), found.filter(isHeld)];
  return { ledger, kubernetes, unreachable, due, held };
}

export const refusalsIn = (due: readonly Difference[]): string[] => [
  ...new Set(due.flatMap(({ refusal }) => refusal ?? [])),
];

export function heldNotice(held: readonly Difference[]): string {
  const lines = new Set(held.map(({ field, cluster, line }) => line ?? `${field}: ${cluster}`));
  const indented = [...lines].join('\n').replace(/^/gm, '  ');
  return `The cluster was changed by hand, and is left as it is. These lines make the file true:\n${indented}`;
}

export const unreachableNotice = (reason: string): string =>
  `The cluster could not be read, so changes made inside it go unseen: ${reason}`;
