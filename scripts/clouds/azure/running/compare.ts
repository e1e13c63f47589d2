import { messageOf } from '../../../../config/problems';
import type { PartName, Wanted } from '../../../../constructs/azure/running/parts';
import type { ClientOptions, Kubernetes } from '../../../openshift/kubernetes';
import { connect } from './connect';
import {
  editedFields,
  EVERY_FIELD,
  ledgerFor,
  readLedger,
  UNFINISHED,
  type Ledger,
} from './ledger';
import { withProxyLogin } from './nodes';
import type { ClusterInAzure, Difference } from './part';
import { parts } from './parts';
import { machinesDown } from './stopped-machines';
import { blindUpgradeRefusal } from './version';

type Found = Difference & { readonly part?: PartName };

export interface Comparison {
  readonly ledger?: Ledger;
  /** Missing if the cluster could not be read. */
  readonly kubernetes?: Kubernetes;
  /** Why not. */
  readonly unreachable: string;
  readonly due: readonly Found[];
  readonly held: readonly Found[];
  /** Machines that are stopped, or locked out since. No ledger holds these. */
  readonly down: readonly Difference[];
}

async function fromEachPart(
  look: (...entry: (typeof parts)[number]) => Promise<Difference[]> | undefined,
): Promise<Found[]> {
  const found = parts.map(async ([name, part]) =>
    ((await look(name, part)) ?? []).map((one) => ({ ...one, part: name })),
  );
  return (await Promise.all(found)).flat();
}

/** What only the ledger tells: work that did not end, and edits that no look at the cluster shows. */
function unseenWork(ledger: Ledger, wanted: Wanted, unreachable: string): Found[] {
  const owners = new Map(
    parts.flatMap((entry) =>
      Object.keys(entry[1].fields(wanted[entry[0]])).map((field) => [field, entry]),
    ),
  );
  const kept = keptFields(ledger, wanted);
  return editedFields(ledger, wanted).flatMap((field) => {
    const [name, part] = owners.get(field) ?? [];
    const isUnfinished = ledger.applied[field] === UNFINISHED && part !== undefined;
    const isUnseen = !unreachable
      ? part?.appliesEveryEdit
      : !(name && part?.seenInAzure?.(wanted[name]).includes(field)) && !kept.includes(field);
    if (!isUnfinished && !isUnseen) return [];
    return {
      part: name,
      field,
      file: 'as edited',
      cluster: isUnfinished ? 'unfinished' : 'as last deployed',
      refusal: name === 'version' && !isUnfinished ? blindUpgradeRefusal(unreachable) : undefined,
    };
  });
}

/** The fields that have left the file since the last deploy, and that the cluster keeps. */
export function keptFields(ledger: Ledger, wanted: Wanted): string[] {
  const { applied } = ledgerFor(wanted);
  return editedFields(ledger, wanted).filter(
    (field) => !(field in applied) && parts.some(([, part]) => part.keeps?.test(field)),
  );
}

/** Reads the cluster once, and sorts how it differs from the file into what is due and what is held. */
export async function compare(
  cluster: ClusterInAzure,
  planned: Wanted,
  options?: ClientOptions,
): Promise<Comparison> {
  const wanted = withProxyLogin(planned, cluster.sources);
  const connecting = connect(cluster.store, options);
  const [ledger, down, found] = await Promise.all([
    readLedger(cluster.store),
    machinesDown(cluster, connecting),
    fromEachPart((name, part) => part.inAzure?.(cluster, wanted[name])),
    // Its failure is told below.
    connecting.catch(() => undefined),
  ]);
  const edited = ledger ? editedFields(ledger, wanted) : [];
  let kubernetes: Kubernetes | undefined;
  let unreachable = '';
  try {
    const running = { ...cluster, kubernetes: await connecting };
    found.push(
      ...(await fromEachPart((name, part) => part.inCluster?.(running, wanted[name], edited))),
    );
    ({ kubernetes } = running);
  } catch (error) {
    unreachable = messageOf(error);
  }
  const unseen = ledger ? unseenWork(ledger, wanted, unreachable) : [];
  found.push(...unseen.filter(({ field }) => !found.some((one) => one.field === field)));
  const isHeld = ({ field, isEdit }: Found): boolean =>
    !isEdit &&
    (!ledger ||
      ([field, EVERY_FIELD].some((one) => ledger.held.includes(one)) && !edited.includes(field)));
  const [due, held] = [found.filter((one) => !isHeld(one)), found.filter(isHeld)];
  return { ledger, kubernetes, unreachable, due, held, down };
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

export const keptNotice = (field: string): string =>
  `${field} has left the file, and stays in the cluster.`;
