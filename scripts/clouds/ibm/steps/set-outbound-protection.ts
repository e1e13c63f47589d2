import type { OutboundProtectionInput } from '../../../../constructs/ibm/step-inputs';
import { ClusterApi } from '../cluster-api';

export async function run({ isNew, enabled, ...target }: OutboundProtectionInput): Promise<void> {
  if (isNew) return;
  const operation = `${enabled ? 'enable' : 'disable'}-outbound-protection`;
  await new ClusterApi(target).post(
    '/network/v2/outbound-traffic-protection',
    { operation },
    { isIdempotent: true },
  );
}
