/** The one service principal, subscription and tenant that the stand-in knows. */
export const ACCOUNT = {
  subscriptionId: '11111111-1111-1111-1111-111111111111',
  tenantId: '22222222-2222-2222-2222-222222222222',
  clientId: '33333333-3333-3333-3333-333333333333',
  objectId: '44444444-4444-4444-4444-444444444444',
  clientSecret: 'dummy-client-secret',
};

/** Further principals, which can sign in and are meant for a cluster. */
export const CLUSTER_PRINCIPALS = [5, 6].map((digit) => ({
  clientId: `${digit}0000000-0000-4000-8000-00000000000c`,
  objectId: `${digit}0000000-0000-4000-8000-00000000000b`,
  clientSecret: `dummy-secret-of-cluster-${digit}`,
}));

/** The ID of a second subscription, which the credentials reach and which holds nothing. */
export const EMPTY_SUBSCRIPTION = '33333333-3333-4333-8333-333333333333';

/** A third, for a hub. It serves what is put below a group there, and the list of its resources. */
export const HUB_SUBSCRIPTION = '/subscriptions/99999999-9999-4999-8999-999999999999';

export const SUBSCRIPTION = `/subscriptions/${ACCOUNT.subscriptionId}`;

export const PULL_SECRET = '{"auths":{"registry.example.com":{"auth":"ZHVtbXk6cHVsbC1zZWNyZXQ="}}}';

export const STACK_HUB = {
  armEndpoint: 'https://management.local.azurestack.external',
  adfsHost: 'adfs.local.azurestack.external',
  audience: 'https://management.stack.example.com/55555555-5555-5555-5555-555555555555',
};

export const CLOUDS = {
  AzurePublicCloud: {
    login: 'login.microsoftonline.com',
    arm: 'management.azure.com',
    audience: 'https://management.core.windows.net',
    storage: 'core.windows.net',
    publicIps: 'cloudapp.azure.com',
    regions: [
      'centralus',
      'eastus',
      'eastus2',
      'westus',
      'westus2',
      'westeurope',
      'northeurope',
      'northcentralus',
      'uksouth',
    ],
  },
  AzureUSGovernmentCloud: {
    login: 'login.microsoftonline.us',
    arm: 'management.usgovcloudapi.net',
    audience: 'https://management.core.usgovcloudapi.net',
    storage: 'core.usgovcloudapi.net',
    publicIps: 'cloudapp.usgovcloudapi.net',
    regions: ['usgovvirginia', 'usgovtexas', 'usgovarizona'],
  },
  AzureChinaCloud: {
    login: 'login.chinacloudapi.cn',
    arm: 'management.chinacloudapi.cn',
    audience: 'https://management.core.chinacloudapi.cn',
    storage: 'core.chinacloudapi.cn',
    publicIps: 'cloudapp.chinacloudapi.cn',
    regions: ['chinanorth3', 'chinaeast2', 'chinanorth2'],
  },
  AzureStackCloud: {
    login: 'login.microsoftonline.com',
    arm: new URL(STACK_HUB.armEndpoint).hostname,
    audience: STACK_HUB.audience,
    storage: 'local.azurestack.external',
    publicIps: 'cloudapp.azurestack.external',
    regions: ['local'],
  },
};

export type CloudName = keyof typeof CLOUDS;

/** What the services of one stand-in have in common. Tests may change it at any time. */
export interface World {
  cloud: CloudName;
  stackHubLogin: 'entra' | 'adfs';
  pageSize: number;
  now(): number;
}
