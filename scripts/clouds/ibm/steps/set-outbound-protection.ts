import type { OutboundProtectionInput } from '../../../../constructs/ibm/step-inputs';
import { ClusterApi } from '../cluster-api';
import { outboundLeak } from '../outbound';
import { waitFor } from '../../../support/wait';

export async function run({ enabled, ...target }: OutboundProtectionInput): Promise<void> {
  const api = new ClusterApi(target);
  const [vpcId = ''] = (await api.cluster()).vpcs ?? [];
  const leak = await outboundLeak(api, vpcId);
  if (leak !== null && enabled === !leak) return;

  const operation = `${enabled ? 'enable' : 'disable'}-outbound-protection`;
  console.log(`Switching outboundTrafficProtection ${enabled ? 'on' : 'off'}.`);
  await api.post('/network/v2/outbound-traffic-protection', { operation }, { isIdempotent: true });
  if (!enabled) return;
  await waitFor(
    'outboundTrafficProtection',
    '5m',
    async () => (await outboundLeak(api, vpcId)) ?? '',
  );
}
