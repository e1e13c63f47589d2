import { z } from 'zod';
import { DEFAULT_CLOUD_NAME, HOSTED_CLOUD_NAMES, STACK_HUB } from '../install-config/azure-cloud';
import { passThrough } from '../install-config/pass-through';
import { HTTPS_HOST, optionalText } from './text';

const CLOUD_NAMES = [...HOSTED_CLOUD_NAMES, STACK_HUB] as const;

const groupName = optionalText(
  /^[\p{L}\p{N}_().-]{0,89}[\p{L}\p{N}_()-]$/u,
  "Give the group's name, not its ID.",
);

export const azureSchema = passThrough({
  region: z
    .string()
    .regex(/^[\w-]+$/, 'Give the short name, such as centralus.')
    .describe('Where the cluster and its resource group lie.'),
  cloudName: z
    .enum([...CLOUD_NAMES, ''], `Use one of: ${CLOUD_NAMES.join(', ')}.`)
    .default(DEFAULT_CLOUD_NAME)
    .describe('Selects the sign-in and Resource Manager hosts.'),
  armEndpoint: optionalText(
    HTTPS_HOST,
    'Give an https URL such as https://management.local.azurestack.external.',
  ).describe('The Resource Manager of an Azure Stack Hub.'),
  resourceGroupName: groupName.describe(
    'An existing, empty group, tagged as owned: destroying the cluster deletes it.',
  ),
  baseDomainResourceGroupName: groupName.describe('The group of the public DNS zone.'),
  networkResourceGroupName: groupName.describe('The group of `virtualNetwork`.'),
  virtualNetwork: optionalText(
    /^[A-Za-z0-9][\w.-]{0,62}\w$/,
    "Give the network's name, not its ID.",
  ).describe('An existing network, tagged as shared except on Azure Stack Hub.'),
});
