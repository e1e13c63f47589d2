import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseCIDR } from 'ipaddr.js';
import { parse } from 'yaml';
import { ACCOUNT, CLOUDS, SUBSCRIPTION } from '../clouds';
import { Exit, type Run } from './run';

export interface MachinePlatform {
  type?: string;
  zones?: string[];
  encryptionAtHost?: boolean;
  ultraSSDCapability?: string;
  osDisk?: {
    diskSizeGB?: number;
    diskType?: string;
    diskEncryptionSet?: { subscriptionId?: string; resourceGroup: string; name: string };
  };
  osImage?: { publisher: string; offer: string; sku: string; version: string; plan?: string };
  settings?: object;
  identity?: {
    type: string;
    userAssignedIdentities?: { name: string; resourceGroup: string; subscription: string }[];
  };
}

export interface Pool {
  name?: string;
  replicas?: number;
  architecture?: string;
  platform?: { azure?: MachinePlatform };
}

export interface InstallConfig {
  apiVersion?: string;
  baseDomain: string;
  metadata: { name: string };
  publish?: string;
  credentialsMode?: string;
  featureSet?: string;
  pullSecret: string;
  sshKey?: string;
  additionalTrustBundle?: string;
  proxy?: { httpProxy?: string; httpsProxy?: string; noProxy?: string };
  networking?: { networkType?: string; machineNetwork?: { cidr: string }[] };
  controlPlane?: Pool;
  compute?: Pool[];
  platform: {
    azure: {
      region: string;
      cloudName?: string;
      armEndpoint?: string;
      resourceGroupName?: string;
      baseDomainResourceGroupName?: string;
      networkResourceGroupName?: string;
      virtualNetwork?: string;
      controlPlaneSubnet?: string;
      computeSubnet?: string;
      subnets?: { name: string; role: string }[];
      outboundType?: string;
      userTags?: Record<string, string>;
      defaultMachinePlatform?: MachinePlatform;
    };
  };
}

export interface Credentials {
  subscriptionId: string;
  tenantId: string;
  clientId?: string;
  clientSecret?: string;
  clientCertificate?: string;
}

const invalid = (field: string, problem: string) =>
  new Exit(
    3,
    `failed to load asset "Install Config": failed to create install config: invalid "install-config.yaml" file: ${field}: ${problem}`,
  );

export function subnetNames({ platform: { azure } }: InstallConfig) {
  const byRole = (role: string) => azure.subnets?.find((subnet) => subnet.role === role)?.name;
  return {
    master: azure.controlPlaneSubnet ?? byRole('control-plane'),
    worker: azure.computeSubnet ?? byRole('node'),
  };
}

/** A pool's settings after inheritance and defaults. */
export function poolOf(config: InstallConfig, role: 'master' | 'worker') {
  const pool = role === 'master' ? config.controlPlane : config.compute?.[0];
  const [inherited, own] = [config.platform.azure.defaultMachinePlatform, pool?.platform?.azure];
  const isArm = pool?.architecture === 'arm64';
  return {
    replicas: pool?.replicas ?? 3,
    isArm,
    type: `Standard_D${role === 'master' ? 8 : 4}${isArm ? 'ps_v5' : 's_v3'}`,
    ...inherited,
    ...own,
    osDisk: {
      diskSizeGB: role === 'master' ? 1024 : 128,
      diskType: 'Premium_LRS',
      ...inherited?.osDisk,
      ...own?.osDisk,
    },
  };
}

/** Never looks at the ARM_* variables. */
export function logIn(run: Run, config: InstallConfig): Credentials {
  const path =
    run.env.AZURE_AUTH_LOCATION ?? join(run.env.HOME ?? '', '.azure/osServicePrincipal.json');
  if (!existsSync(path))
    throw new Exit(3, 'creating Azure session: failed to retrieve credentials from user: EOF');
  const credentials: Credentials = JSON.parse(readFileSync(path, 'utf8'));
  run.credentials = { ...credentials, path, mode: statSync(path).mode & 0o777 };
  if (!run.env.HTTPS_PROXY)
    throw new Exit(3, 'creating Azure session: dial tcp: no route to Azure');
  const { subscriptionId, tenantId, clientId, clientSecret } = credentials;
  const isKnown =
    (config.platform.azure.cloudName ?? 'AzurePublicCloud') === run.azure.resources.world.cloud &&
    subscriptionId === ACCOUNT.subscriptionId &&
    tenantId === ACCOUNT.tenantId &&
    (!clientSecret || (clientId === ACCOUNT.clientId && clientSecret === ACCOUNT.clientSecret));
  if (!isKnown)
    throw new Exit(
      3,
      'creating Azure session: ClientSecretCredential authentication failed: AADSTS7000215',
    );
  return credentials;
}

function checkFields(config: InstallConfig) {
  const azure = config?.platform?.azure;
  const required = {
    apiVersion: config?.apiVersion,
    baseDomain: config?.baseDomain,
    'metadata.name': config?.metadata?.name,
    pullSecret: config?.pullSecret,
    'platform.azure.region': azure?.region,
  };
  for (const [field, value] of Object.entries(required))
    if (!value) throw invalid(field, 'Required value');
  if (!/^\s*\{[\s\S]*"auths"/.test(config.pullSecret))
    throw invalid('pullSecret', 'Invalid value: auths required');
  if (config.credentialsMode === 'Mint')
    throw invalid('credentialsMode', 'Unsupported value: "Mint"');
  if (config.networking?.networkType === 'OpenShiftSDN')
    throw invalid('networking.networkType', 'Invalid value: "OpenShiftSDN"');
  if (config.publish !== 'Internal' && !azure.baseDomainResourceGroupName)
    throw invalid('platform.azure.baseDomainResourceGroupName', 'Required value');
  if (azure.outboundType === 'UserDefinedRouting' && !azure.virtualNetwork)
    throw invalid(
      'platform.azure.outboundType',
      'Invalid value: UserDefinedRouting is only allowed when installing to pre-existing network',
    );
  if (azure.virtualNetwork && !azure.networkResourceGroupName)
    throw invalid('platform.azure.networkResourceGroupName', 'Required value');
  for (const [index, { name }] of (config.compute ?? []).entries())
    if (name !== 'worker') throw invalid(`compute[${index}].name`, `Unsupported value: "${name}"`);
}

function checkAgainstAzure({ azure: { resources, catalog } }: Run, config: InstallConfig) {
  const { region, virtualNetwork, networkResourceGroupName } = config.platform.azure;
  if (!CLOUDS[resources.world.cloud].regions.includes(region))
    throw invalid(
      'platform.azure.region',
      `Invalid value: region "${region}" is not valid or not available for this account`,
    );
  for (const role of ['master', 'worker'] as const) {
    const { type } = poolOf(config, role);
    const field = `${role === 'master' ? 'controlPlane' : 'compute[0]'}.platform.azure.type`;
    const size = catalog.size(type);
    if (!size) throw invalid(field, `Invalid value: "${type}": not found in region ${region}`);
    const least = role === 'master' ? 4 : 2;
    if (size.vCpus < least || size.memoryGB < least * 4)
      throw invalid(
        field,
        `Invalid value: "${type}": instance type does not meet minimum resource requirements`,
      );
    if (!virtualNetwork) continue;

    const name = subnetNames(config)[role];
    const subnetField = `platform.azure.${role === 'master' ? 'controlPlaneSubnet' : 'computeSubnet'}`;
    const subnet = resources.find(
      `${SUBSCRIPTION}/resourceGroups/${networkResourceGroupName}/providers/Microsoft.Network/virtualNetworks/${virtualNetwork}/subnets/${name}`,
    );
    if (!subnet) throw invalid(subnetField, `Invalid value: "${name}": failed to retrieve subnet`);
    const [first] = parseCIDR(
      subnet.properties.addressPrefix ?? subnet.properties.addressPrefixes![0]!,
    );
    const ranges = (config.networking?.machineNetwork ?? [{ cidr: '10.0.0.0/16' }]).map(
      ({ cidr }) => parseCIDR(cidr),
    );
    if (!ranges.some((range) => range[0].kind() === first.kind() && first.match(range)))
      throw invalid(
        subnetField,
        `Invalid value: subnet ${name} address prefix is outside of the specified machine networks`,
      );
  }
}

export function loadInstallConfig(run: Run, text: string) {
  let config: InstallConfig;
  try {
    config = parse(text, { version: '1.1' });
  } catch (error) {
    throw new Exit(3, `failed to unmarshal install-config.yaml: ${(error as Error).message}`);
  }
  run.installConfig = config;
  checkFields(config);
  logIn(run, config);
  checkAgainstAzure(run, config);
  return config;
}
