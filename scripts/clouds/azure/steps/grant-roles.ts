import type { AccessInput } from '../../../../constructs/azure/access-inputs';
import { Arm } from '../arm';
import { isKnownRelease } from '../identity/components';
import { fitAccess } from '../identity/fit';
import { requireRecord, writeRecord } from '../install-record';

export async function run(input: AccessInput): Promise<void> {
  const arm = await Arm.connect(input.store);
  await fitAccess(arm, input, await requireRecord(arm, input.store));
  if (!input.issuer || !isKnownRelease(input.release)) return;
  const record = await requireRecord(arm, input.store);
  if (record.identitiesFit === input.release) return;
  await writeRecord(arm, input.store, { ...record, identitiesFit: input.release });
}
