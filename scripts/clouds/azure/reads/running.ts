import { messageOf } from '../../../../config/problems';
import type { azureReads } from '../../../../constructs/azure/steps';
import type { InputOf, OutputOf } from '../../../../constructs/core/step-descriptor';
import { healthOf } from '../../../openshift/health';
import { Arm } from '../arm';
import { findImage } from '../gallery';
import { readRecord } from '../install-record';
import { InstallStore } from '../install-store';
import {
  compare,
  heldNotice,
  keptFields,
  keptNotice,
  refusalsIn,
  unreachableNotice,
} from '../running/compare';
import { digestOf } from '../running/ledger';

type Read = typeof azureReads.running;

const NOTHING: OutputOf<Read> = {
  differences: [],
  held: [],
  isInstalled: false,
  image: {},
  isPending: false,
  unreachable: '',
  refusals: [],
  warnings: [],
  health: null,
};

/** A plan does not wait for an API that is ailing. */
const IMPATIENT = { retries: 1, timeoutMs: 20_000 };

/** How the installed cluster differs from the file. What it cannot read is a warning, so that a destroy goes on. */
export async function read({
  store: ref,
  sources,
  wanted,
  seeksImage,
}: InputOf<Read>): Promise<OutputOf<Read>> {
  const arm = await Arm.forOneLook(ref);
  const record = await readRecord(arm, ref);
  if (!record?.installed) return NOTHING;
  const isPending = record.applied !== digestOf(wanted);
  const known = {
    isInstalled: true,
    isPending,
    image: seeksImage ? await findImage(arm, ref) : {},
  };
  try {
    const cluster = { arm, ref, record, sources, store: new InstallStore(arm, ref, false) };
    const { ledger, kubernetes, unreachable, due, held, down } = await compare(
      cluster,
      wanted,
      IMPATIENT,
    );
    return {
      ...known,
      differences: [...due, ...down],
      held: [...held],
      unreachable,
      refusals: refusalsIn(due),
      warnings: [
        ...(unreachable ? [unreachableNotice(unreachable)] : []),
        ...(held.length > 0 ? [heldNotice(held)] : []),
        ...(ledger ? keptFields(ledger, wanted).map(keptNotice) : []),
      ],
      health: kubernetes ? await healthOf(kubernetes) : null,
    };
  } catch (error) {
    const unreachable = messageOf(error);
    return { ...NOTHING, ...known, unreachable, warnings: [unreachableNotice(unreachable)] };
  }
}
