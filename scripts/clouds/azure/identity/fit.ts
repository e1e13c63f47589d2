import type { AccessInput } from '../../../../constructs/azure/access-inputs';
import type { InstallRecord } from '../../../../constructs/azure/install-record';
import type { Arm } from '../arm';
import { inspectAssignments } from './assignments';
import { inspectSecrets } from './component-secrets';
import { inspectIdentities, inspectTrust } from './identities';
import { inspectFirewall, inspectIssuer } from './issuer';
import { allOf, type Inspection } from './repair';
import { inspectRoles } from './roles';

/** Each builds on those before it. */
export const INSPECTIONS = {
  firewall: inspectFirewall,
  issuer: inspectIssuer,
  identities: inspectIdentities,
  federatedCredentials: inspectTrust,
  roles: inspectRoles,
  assignments: inspectAssignments,
  secrets: inspectSecrets,
} satisfies Record<string, Inspection>;

/** Brings the identities and their roles in line with the release. Safe to run at any time. */
export async function fitAccess(
  arm: Arm,
  access: AccessInput,
  record: InstallRecord,
): Promise<void> {
  for (const inspect of Object.values(INSPECTIONS)) {
    const repairs = await inspect(arm, access, record);
    for (const { what } of repairs) console.log(`Writing ${what}`);
    await allOf(repairs.map((repair) => repair.run()));
  }
}
