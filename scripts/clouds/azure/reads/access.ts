import type { azureReads } from '../../../../constructs/azure/steps';
import type { InputOf, OutputOf } from '../../../../constructs/core/step-descriptor';
import { Arm } from '../arm';
import { INSPECTIONS } from '../identity/fit';
import { readRecord } from '../install-record';

type Read = typeof azureReads.access;

/** What the cluster's identities and roles lack, by part. */
export async function read(access: InputOf<Read>): Promise<OutputOf<Read>> {
  const arm = await Arm.forOneLook(access.store);
  const record = await readRecord(arm, access.store);
  const seen: Record<string, readonly string[]> = {};
  const parts = Object.entries(INSPECTIONS).map(async ([part, inspect]) => {
    // Until bootstrap has completed, each deploy runs the step anyway.
    const repairs = record?.bootstrapped ? await inspect(arm, access, record) : [];
    seen[part] = repairs.map(({ what }) => what);
  });
  await Promise.all(parts);
  return seen as OutputOf<Read>;
}
