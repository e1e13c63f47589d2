import { UserError } from '../../../../config/problems';
import type { AccessInput } from '../../../../constructs/azure/access-inputs';
import type { InstallRecord } from '../../../../constructs/azure/install-record';
import type { FollowFileInput } from '../../../../constructs/azure/running/descriptors';
import type { Wanted } from '../../../../constructs/azure/running/parts';
import { Arm } from '../arm';
import { fitAccess } from '../identity/fit';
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
import { KUBECONFIG_LOST } from '../running/connect';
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
import { machineIn, startMachines } from '../running/stopped-machines';

const isMadeAnew = ({ settings }: InstallRecord): boolean => settings === '';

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

/** Takes away what only earlier releases needed, now that the cluster runs the file's. */
async function fitRolesToRelease({ arm, ref }: ClusterInAzure, access: AccessInput): Promise<void> {
  const earlier = await requireRecord(arm, ref);
  if (earlier.release === access.release) return;
  const record = { ...earlier, release: access.release };
  await writeRecord(arm, ref, record);
  await fitAccess(arm, access, record);
}

/** Brings the installed cluster in line with the file, one part after the other. */
export async function run({
  store: ref,
  sources,
  wanted,
  differences,
  wasInstalled,
  access,
}: FollowFileInput): Promise<void> {
  const arm = await Arm.connect(ref);
  const record = await requireRecord(arm, ref);
  const cluster = { arm, ref, record, sources, store: new InstallStore(arm, ref) };
  // So it is in a first deploy, where the install itself has applied the file.
  if (record.applied === digestOf(wanted) && Object.keys(differences).length === 0) {
    if (wasInstalled !== false || !isMadeAnew(record)) return;
    // Only an edit runs this step in the deploy that made the record anew, and nothing tells which.
    const { applied, held } = ledgerFor(withProxyLogin(wanted, sources));
    await writeLedger(cluster.store, {
      applied: { ...applied, 'the last edit': UNFINISHED },
      held,
    });
    await markApplied(cluster, undefined);
  }

  const planned = Object.keys(differences);
  const down = planned.flatMap((field) => machineIn(field) ?? []);
  if (down.length > 0) await startMachines(cluster, down);
  const found = await compare(cluster, wanted);
  const { kubernetes, unreachable, held } = found;
  let left = found.due;
  const refusals = refusalsIn(left);
  if (refusals.length > 0) throw new UserError(refusals.join('\n'));
  const waiting = [...new Set([...fieldsOf(left), ...planned])];
  if (!kubernetes && found.ledger && waiting.length > 0) {
    const remedy =
      unreachable === KUBECONFIG_LOST ? '' : '\nDeploy again from a machine that reaches its API.';
    throw new UserError(
      `Not applied: ${waiting.join(', ')}. The cluster could not be read: ${unreachable}${remedy}`,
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
  if (kubernetes && access && !held.some(({ part }) => part === 'version'))
    await fitRolesToRelease(cluster, access);
  await markApplied(cluster, digestOf(wanted));
}
