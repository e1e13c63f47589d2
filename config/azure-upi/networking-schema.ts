import { z } from 'zod';
import { cidr } from '../cidr';
import { passThrough } from '../install-config/pass-through';
import { choice } from '../install-config/values';

// A list that was left out is this very object, which tells it from one written with equal ranges.
const MACHINE_NETWORK = [{ cidr: '10.0.0.0/16' }];
const SERVICE_NETWORK = ['172.30.0.0/16'];

const written = passThrough(
  {
    networkType: choice(
      ['OVNKubernetes'],
      'OVNKubernetes',
      'Use OVNKubernetes: current releases install no other.',
    ).describe('The network plugin.'),
    machineNetwork: z
      .array(passThrough({ cidr: cidr.describe('An IPv4 or IPv6 range.') }))
      .min(1)
      .default(() => MACHINE_NETWORK)
      .describe("The machines' ranges. An IPv6 range makes the Azure resources dual-stack."),
    clusterNetwork: z
      .array(
        passThrough({
          cidr: cidr.describe('The range.'),
          hostPrefix: z.int().min(1).max(128).describe("The prefix length of each node's part."),
        }),
      )
      .min(1)
      .default([{ cidr: '10.128.0.0/14', hostPrefix: 23 }])
      .describe("The pods' ranges."),
    serviceNetwork: z
      .array(cidr)
      .min(1)
      .default(() => SERVICE_NETWORK)
      .describe("Services' ranges."),
    machineCIDR: cidr.optional().describe('The older form of `machineNetwork`.'),
    serviceCIDR: cidr.optional().describe('The older form of `serviceNetwork`.'),
  },
  ['clusterNetworkMTU'],
);

type Networking = z.output<typeof written>;

/** Converts the older keys as the installer does: each counts only without its successor. */
function withCurrentKeys({ machineCIDR, serviceCIDR, ...networking }: Networking): Networking {
  if (machineCIDR && networking.machineNetwork === MACHINE_NETWORK) {
    networking.machineNetwork = [{ cidr: machineCIDR }];
  }
  if (serviceCIDR && networking.serviceNetwork === SERVICE_NETWORK) {
    networking.serviceNetwork = [serviceCIDR];
  }
  return networking;
}

function checkOlderKeys(networking: Networking, context: z.RefinementCtx): void {
  const { machineNetwork, serviceNetwork } = withCurrentKeys(networking);
  const successors = [
    ['machineCIDR', 'machineNetwork', machineNetwork.map((item) => item.cidr)],
    ['serviceCIDR', 'serviceNetwork', serviceNetwork],
  ] as const;
  for (const [key, successor, ranges] of successors) {
    const range = networking[key];
    if (!range || ranges.includes(range)) continue;
    const params = { message: `${successor} is given too, without this range.` };
    context.addIssue({ code: 'custom', path: [key], params, message: 'Remove one of them.' });
  }
}

export const networkingSchema = written.superRefine(checkOlderKeys).overwrite(withCurrentKeys);
