import { UserError } from '../../../../config/problems';
import { markedNamePrefix } from '../../../../constructs/ibm/names';
import type { GiveNameInput } from '../../../../constructs/ibm/step-inputs';
import { listParts, Marks } from '../marks';
import { json } from '../../../support/request';
import { IbmSession } from '../session';

/** Renames a VPC or a COS instance. It is never without the mark that it was created with. */
export async function run({ region, kind, id, crn, name, stateId }: GiveNameInput): Promise<void> {
  const session = new IbmSession(region);
  const [service, path, type] =
    kind === 'vpc'
      ? (['vpc', `/vpcs/${id}`, 'application/merge-patch+json'] as const)
      : ([
          'resources',
          `/v2/resource_instances/${encodeURIComponent(id)}`,
          'application/json',
        ] as const);
  const live = await json<{ name: string }>(session.call(service, path));
  if (live.name === name) return;
  if (kind === 'vpc' && (await listParts(session, kind)).some((other) => other.name === name)) {
    throw new UserError(`vpcName: ${region} already has a VPC ${name}. Choose another name.`);
  }

  if (live.name.startsWith(markedNamePrefix(stateId))) await new Marks(session, stateId).putOn(crn);
  await session.call(service, path, {
    method: 'PATCH',
    isIdempotent: true,
    headers: { 'content-type': type },
    body: { name },
  });
}
