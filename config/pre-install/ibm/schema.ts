import { z } from 'zod';
import { passThrough } from '../../install-config/pass-through';
import { optionalText } from '../../install-config/values';

const NAME = /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/;
const NAME_REMEDY = 'Give the name: lower-case letters, digits and hyphens.';
const PROFILE = /^[a-z0-9]+-[a-z0-9-]+$/;
const VOLUME_PROFILES = ['general-purpose', '5iops-tier', '10iops-tier', 'custom', 'sdp'] as const;

const groupName = optionalText(/^[\w .-]{1,64}$/, "Give the resource group's name.");
const subnets = z.array(z.string().regex(NAME, NAME_REMEDY)).optional();
const amount = z.int().min(0).optional();

const bootVolume = passThrough({
  encryptionKey: optionalText(
    /^crn(:[^:\s]*){9}$/,
    "Give the key's CRN, which starts with crn: and has ten parts.",
  ).describe('The CRN of a Key Protect or Hyper Protect root key.'),
  profile: z
    .enum([...VOLUME_PROFILES, ''], `Use one of: ${VOLUME_PROFILES.join(', ')}.`)
    .optional()
    .describe('The block storage profile.'),
  sizeGiB: amount.describe('Up to 250, or 32000 with `sdp`.'),
  iops: amount.describe('Only with the profiles `custom` and `sdp`.'),
  bandwidth: amount.describe('In Mbit/s. Only with the profile `sdp`.'),
});

const dedicatedHost = passThrough({
  name: optionalText(NAME, NAME_REMEDY).describe('An existing host.'),
  profile: optionalText(PROFILE, 'Give a profile such as bx2-host-152x608.').describe(
    'For a host named `<infraID>-dhost-<control-plane or compute>-<zone>`.',
  ),
});

export const ibmPoolSchema = passThrough({
  type: optionalText(PROFILE, 'Give an instance profile such as bx2-4x16.').describe(
    'The instance profile. Otherwise bx2-4x16.',
  ),
  zones: z.array(z.string()).optional().describe('Otherwise zones 1 to 3 of the region.'),
  bootVolume: bootVolume.optional().describe('Inherited field by field.'),
  dedicatedHosts: z
    .array(dedicatedHost)
    .optional()
    .describe('One for each of `zones`, in the same order.'),
});

export const ibmSchema = passThrough({
  region: z
    .string()
    .toLowerCase()
    .regex(/^[a-z]+-[a-z]+$/, 'Give a region such as us-south.')
    .describe('The VPC region.'),
  resourceGroupName: groupName.describe('Otherwise the group is named after the infra ID.'),
  networkResourceGroupName: groupName.describe('The group of the existing VPC.'),
  vpcName: optionalText(NAME, NAME_REMEDY).describe('An existing VPC.'),
  controlPlaneSubnets: subnets.describe('Existing subnets, one a zone. See `subnetZones`.'),
  computeSubnets: subnets.describe('Existing subnets, one a zone. See `subnetZones`.'),
  defaultMachinePlatform: ibmPoolSchema.optional().describe('What every pool inherits.'),
});

export type IbmPoolPlatform = z.output<typeof ibmPoolSchema>;
