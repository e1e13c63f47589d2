import { z } from 'zod';
import { DEFAULT_CLOUD_NAME, HOSTED_CLOUD_NAMES, STACK_HUB } from '../install-config/azure-cloud';
import { azureFields, groupName } from '../install-config/base-schema';
import { passThrough } from '../install-config/pass-through';
import { choice, optionalChoice, optionalText } from '../install-config/values';
import { machineSchema } from './pool-schema';
import { optionalResourceName, resourceName, toggle } from './values';

const userTagKey = z
  .string()
  .regex(
    /^[A-Za-z]([\w.-]{0,126}\w)?$/,
    'Use up to 128 letters, digits and "_.-": a letter first, and no "." or "-" last.',
  )
  .refine(
    (key) => !/^(name$|kubernetes\.io|openshift(\.io|-cdktf)|microsoft|azure|windows)/i.test(key),
    'This key is reserved. Choose another.',
  );

const userTagValue = z
  .string()
  .regex(
    /^[\w+,./:;<=>?@-]{1,256}$/,
    'Use 1 to 256 letters, digits and "_+,-./:;<=>?@". The top-level `tags` takes any text.',
  );

const customerManagedKey = passThrough({
  keyVault: passThrough({
    resourceGroup: groupName.describe('The group of the vault and the identity.'),
    name: resourceName.describe("The vault's name."),
    keyName: resourceName.describe("The key's name."),
  }).describe('Where the key is.'),
  userAssignedIdentityKey: resourceName.describe('An identity that may use the key.'),
});

export const platformSchema = passThrough({
  ...azureFields,
  region: azureFields.region
    .pipe(
      z
        .string()
        .toLowerCase()
        .regex(/^[a-z][a-z0-9]+$/, 'Give the short name, such as centralus.'),
    )
    .describe('The Azure region.'),
  cloudName: choice(HOSTED_CLOUD_NAMES, DEFAULT_CLOUD_NAME, {
    error: ({ input }) =>
      input === STACK_HUB
        ? 'The azurerm provider does not work with Azure Stack Hub, which has older APIs and no gallery or standard load balancer. Use `kind: pre-install` and the installer.'
        : undefined,
  }).describe('The Azure cloud, for Terraform, the installer and the steps.'),
  armEndpoint: azureFields.armEndpoint.describe('Refused: only Azure Stack Hub takes it.'),
  clusterOSImage: optionalText(/^$/, 'Only Azure Stack Hub takes this. Use vhdUrl.').describe(
    'Refused: see `vhdUrl`.',
  ),
  baseDomainResourceGroupName: azureFields.baseDomainResourceGroupName.describe(
    "The group of the base domain's public DNS zone. A public cluster needs it.",
  ),
  resourceGroupName: azureFields.resourceGroupName.describe(
    'An existing, empty group. Otherwise `<infra ID>-rg` is created.',
  ),
  virtualNetwork: azureFields.virtualNetwork.describe(
    'An existing network. Otherwise one is created.',
  ),
  controlPlaneSubnet: optionalResourceName.describe('Its subnet for the control plane.'),
  computeSubnet: optionalResourceName.describe('Its subnet for workers.'),
  subnets: z
    .array(
      passThrough({
        name: resourceName.describe("The subnet's name."),
        role: z.enum(['control-plane', 'node']).describe('Which machines it holds.'),
      }),
    )
    .optional()
    .describe('The newer form of `controlPlaneSubnet` and `computeSubnet`.'),
  outboundType: choice(
    [
      'Loadbalancer',
      'UserDefinedRouting',
      'NatGateway',
      'NATGatewaySingleZone',
      'NATGatewayMultiZone',
    ],
    'Loadbalancer',
  ).describe('How machines reach the internet.'),
  ipFamily: optionalChoice(['IPv4', 'DualStackIPv4Primary', 'DualStackIPv6Primary']).describe(
    'Makes pods and Services dual-stack, on releases whose installer offers it.',
  ),
  userProvisionedDNS: toggle.describe(
    'Enabled creates no DNS zone or record, and outputs the records to create.',
  ),
  userTags: z
    .record(userTagKey, userTagValue)
    .optional()
    .describe('Up to 10 tags for every resource, including those that the cluster creates.'),
  customerManagedKey: customerManagedKey
    .optional()
    .describe('Encrypts the storage account with your key.'),
  allowSharedKeyAccess: z
    .literal(false, "Remove it: the account's keys are in the state, so they stay switched off.")
    .optional()
    .describe('Only false is accepted.'),
  defaultMachinePlatform: machineSchema.optional().describe('Defaults for every pool.'),
});

export type Platform = z.output<typeof platformSchema>;
