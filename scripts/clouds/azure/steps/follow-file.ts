import { UserError } from '../../../../config/problems';
import type { FollowFileInput } from '../../../../constructs/azure/running/descriptors';
import type { Wanted } from '../../../../constructs/azure/running/parts';
import { Arm } from '../arm';
import { requireRecord, writeRecord } from '../install-record';
import { InstallStore } from '../install-store';
import {
  compare,
  heldNotice,
  keptFields,
  keptNotice,
  refusalsIn,
  unreachableNotice,
  type Comparison,
} from '../running/compare';
import {
  digestOf,
  editedFields,
  EVERY_FIELD,
  ledgerFor,
  UNFINISHED,
  writeLedger,
  type Ledger,
} from '../running/ledger';
import { noteFirstKeys } from '../running/manifests';
import { withProxyLogin } from '../running/nodes';
import type { ClusterInAzure, Difference } from '../running/part';
import { parts } from '../running/parts';

const fieldsOf = (differences: readonly Difference[]): string[] => [
  ...new Set(differences.map(({ field }) => field)),
];

/** The ledger once all but `left` is applied. A field stops being held when it is seen to be true. */
function ledgerAfter(found: Comparison, wanted: Wanted, left: readonly Difference[]): Ledger {
  const { applied, held: yielded } = ledgerFor(wanted);
  const edited = found.ledger ? editedFields(found.ledger, wanted) : [];
  const unseen = found.kubernetes ? [] : (found.ledger?.held ?? [EVERY_FIELD]);
  return {
    applied: {
      ...applied,
      ...Object.fromEntries(fieldsOf(left).map((field) => [field, UNFINISHED])),
    },
    held: [
      ...new Set([
        ...yielded,
        ...fieldsOf(found.held),
        ...unseen.filter((field) => !edited.includes(field)),
      ]),
    ],
  };
}

async function markApplied({ arm, ref }: ClusterInAzure, applied?: string): Promise<void> {
  await writeRecord(arm, ref, { ...(await requireRecord(arm, ref)), applied });
}

/** Brings the installed cluster in line with the file, one part after the other. */
export async function run({
  store: ref,
  sources,
  wanted,
  differences,
}: FollowFileInput): Promise<void> {
  const arm = await Arm.connect(ref);
  const record = await requireRecord(arm, ref);
  // So it is in a first deploy, where the install itself has applied the file.
  if (record.applied === digestOf(wanted) && Object.keys(differences).length === 0) return;

  const cluster = { arm, ref, record, sources, store: new InstallStore(arm, ref) };
  const found = await compare(cluster, wanted);
  const { kubernetes, unreachable, held } = found;
  let left = found.due;
  const refusals = refusalsIn(left);
  if (refusals.length > 0) throw new UserError(refusals.join('\n'));
  const waiting = [...new Set([...fieldsOf(left), ...Object.keys(differences)])];
  if (!kubernetes && found.ledger && waiting.length > 0) {
    throw new UserError(
      `Not applied: ${waiting.join(', ')}. The cluster could not be read: ${unreachable}\nDeploy again from a machine that reaches its API.`,
    );
  }
  if (unreachable) console.log(`Warning: ${unreachableNotice(unreachable)}`);
  if (held.length > 0) console.log(heldNotice(held));
  for (const field of found.ledger ? keptFields(found.ledger, wanted) : [])
    console.log(keptNotice(field));

  const whole = withProxyLogin(wanted, sources);
  if (!found.ledger) await noteFirstKeys(cluster.store, wanted.manifests);
  if (left.length > 0) await markApplied(cluster, undefined);
  await writeLedger(cluster.store, ledgerAfter(found, whole, left));
  if (!found.ledger) {
    console.log('From now on this cluster follows its file. This deploy changes nothing in it.');
    if (left.length > 0) return console.log(`Deploy again to apply ${fieldsOf(left).join(', ')}.`);
  }
  for (const [name, part] of parts) {
    const due = left.filter((one) => one.part === name);
    if (!kubernetes || due.length === 0) continue;
    const work = { due, held: held.filter((one) => one.part === name) };
    await part.apply({ ...cluster, kubernetes }, wanted[name], work);
    left = left.filter((one) => one.part !== name);
    await writeLedger(cluster.store, ledgerAfter(found, whole, left));
  }
  await markApplied(cluster, digestOf(wanted));
}
