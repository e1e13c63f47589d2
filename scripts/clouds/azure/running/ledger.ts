import { digest } from '../../../../config/digest';
import { canonicalJson } from '../../../../config/fields';
import { mapValues } from '../../../../config/mapping';
import type { Wanted } from '../../../../constructs/azure/running/parts';
import type { InstallStore } from '../install-store';
import { parts } from './parts';

/** What the deploys so far have done to a running cluster. One that 0.1.0 installed has none at first. */
export interface Ledger {
  /** By field, a digest of the file's value when it was last applied, or `UNFINISHED`. */
  readonly applied: Readonly<Record<string, string>>;
  /** Fields that may have been changed by hand before the cluster followed its file. */
  readonly held: readonly string[];
}

export const UNFINISHED = 'unfinished';

/** Held until the cluster is first read, since any field may then turn out to differ. */
export const EVERY_FIELD = '*';

export const digestOf = (value: unknown): string => digest(canonicalJson(value));

const UNSET = digestOf(null);

/** The ledger of a cluster that equals the file. */
export function ledgerFor(wanted: Wanted): Ledger {
  const fields = parts.flatMap(([name, part]) => Object.entries(part.fields(wanted[name])));
  return {
    applied: mapValues(Object.fromEntries(fields), digestOf),
    held: parts.flatMap(([name, part]) => part.yields?.(wanted[name]) ?? []),
  };
}

/** The fields whose value in the file no deploy has applied. */
export function editedFields({ applied }: Ledger, wanted: Wanted): string[] {
  const now = ledgerFor(wanted).applied;
  return Object.keys({ ...applied, ...now }).filter(
    (field) => (applied[field] ?? UNSET) !== (now[field] ?? UNSET),
  );
}

export async function readLedger(store: InstallStore): Promise<Ledger | undefined> {
  const text = await store.read('applied.json');
  return text ? (JSON.parse(text) as Ledger) : undefined;
}

export function writeLedger(store: InstallStore, ledger: Ledger): Promise<void> {
  return store.write('applied.json', JSON.stringify(ledger));
}
