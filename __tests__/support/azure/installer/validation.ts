import { parseCIDR } from 'ipaddr.js';
import { CLOUDS, SUBSCRIPTION } from '../clouds';
import {
  poolOf,
  subnetNames,
  type InstallConfig,
  type MachinePlatform,
  type Role,
} from './install-config';
import type { Run } from './run';

type Problems = Generator<string>;

const ROLES = ['master', 'worker'] as const;
const POOL_FIELDS = { master: 'controlPlane.platform.azure', worker: 'compute[0].platform.azure' };
const SUBNET_FIELDS = {
  master: 'platform.azure.controlPlaneSubnet',
  worker: 'platform.azure.computeSubnet',
};

function* machineProblems(field: string, machine: MachinePlatform, minor: number): Problems {
  const { osDisk, identity, bootDiagnostics, settings } = machine;
  if (osDisk?.diskType === 'Standard_LRS' && field !== POOL_FIELDS.worker)
    yield `${field}.diskType: Unsupported value: "Standard_LRS": supported values: "Premium_LRS", "StandardSSD_LRS"`;
  // The set under securityProfile is never checked.
  if (minor < 22 && osDisk?.diskEncryptionSet && !osDisk.diskEncryptionSet.subscriptionId)
    yield `${field}.defaultMachinePlatform.osDisk.diskEncryptionSet.subscriptionID: Required value: subscription ID is required`;
  if (
    settings?.securityType === 'ConfidentialVM' &&
    !osDisk?.securityProfile?.securityEncryptionType
  )
    yield `${field}.defaultMachinePlatform.osDisk.securityProfile.securityEncryptionType: Required value: securityEncryptionType should be set when securityType is set to ConfidentialVM.`;
  if (bootDiagnostics?.type === 'UserManaged' && !bootDiagnostics.resourceGroup)
    yield `${field}.bootDiagnostics.ResourceGroup: Invalid value: "": resourceGroup must be specified if type is set to UserManaged.`;
  if (identity && !identity.type)
    yield `${field}.identity.type: Required value: type must be specified if using identity`;
}

function* capabilityProblems({ capabilities }: InstallConfig): Problems {
  if (capabilities?.baselineCapabilitySet !== 'None') return;
  const needed = {
    CloudCredential: 'disabling CloudCredential capability available only for baremetal platforms',
    CloudControllerManager:
      'disabling CloudControllerManager is only supported on the Baremetal, None, or External platform with cloudControllerManager value none',
    Ingress: 'the Ingress capability is required',
  };
  for (const [name, problem] of Object.entries(needed))
    if (!capabilities.additionalEnabledCapabilities?.includes(name))
      yield `capabilities: Invalid value: ${problem}`;
}

function* networkProblems(config: InstallConfig): Problems {
  const { networking, platform, featureSet } = config;
  const { azure } = platform;
  if (networking?.networkType === 'OpenShiftSDN')
    yield 'networking.networkType: Invalid value: "OpenShiftSDN"';
  if (azure.ipFamily?.startsWith('DualStack')) {
    if (!featureSet)
      yield 'platform.azure.ipFamily: Forbidden: this field is protected by the AzureDualStackInstall feature gate which must be enabled through either the TechPreviewNoUpgrade or CustomNoUpgrade feature set';
  } else if (networking?.serviceNetwork?.some((cidr) => cidr.includes(':')))
    yield 'networking: Invalid value: "DualStack": dual-stack IPv4/IPv6 is not supported for this platform, specify only one type of address';
  if (!azure.virtualNetwork) {
    if (azure.outboundType === 'UserDefinedRouting')
      yield 'platform.azure.outboundType: Invalid value: UserDefinedRouting is only allowed when installing to pre-existing network';
    if (ROLES.some((role) => subnetNames(config)[role]))
      yield 'platform.azure.virtualNetwork: Required value: must provide a virtual network when supplying subnets';
    return;
  }
  if (!azure.networkResourceGroupName)
    yield 'platform.azure.networkResourceGroupName: Required value';
  for (const role of ROLES)
    if (!subnetNames(config)[role])
      yield `${SUBNET_FIELDS[role]}: Required value: must provide a ${role === 'master' ? 'control plane' : 'compute'} subnet when a virtual network is specified`;
}

/** What the installer refuses before it signs in. */
export function* fieldProblems({ minor }: Run, config: InstallConfig): Problems {
  const azure = config?.platform?.azure;
  const required = {
    apiVersion: config?.apiVersion,
    baseDomain: config?.baseDomain,
    'metadata.name': config?.metadata?.name,
    pullSecret: config?.pullSecret,
    'platform.azure.region': azure?.region,
  };
  for (const [field, value] of Object.entries(required))
    if (!value) return yield `${field}: Required value`;
  if (!/^\s*\{[\s\S]*"auths"/.test(config.pullSecret))
    yield 'pullSecret: Invalid value: auths required';
  if (config.credentialsMode === 'Mint') yield 'credentialsMode: Unsupported value: "Mint"';
  if (config.publish !== 'Internal' && !azure.baseDomainResourceGroupName)
    yield 'platform.azure.baseDomainResourceGroupName: Required value';
  for (const [index, { name }] of (config.compute ?? []).entries())
    if (name !== 'worker') yield `compute[${index}].name: Unsupported value: "${name}"`;
  for (const [field, pool] of [
    ['controlPlane', config.controlPlane],
    ['compute[0]', config.compute?.[0]],
  ] as const)
    if (!['Enabled', 'Disabled'].includes(pool?.hyperthreading || 'Enabled'))
      yield `${field}.hyperthreading: Unsupported value: "${pool!.hyperthreading}": supported values: "Disabled", "Enabled"`;
  yield* networkProblems(config);
  yield* capabilityProblems(config);

  const inherited = azure.defaultMachinePlatform ?? {};
  yield* machineProblems('platform.azure.defaultMachinePlatform', inherited, minor);
  for (const role of ROLES) {
    const own = (role === 'master' ? config.controlPlane : config.compute?.[0])?.platform?.azure;
    // From 4.21 the pools inherit first, so one mistake is reported three times.
    yield* machineProblems(
      POOL_FIELDS[role],
      minor >= 21 ? poolOf(config, role) : (own ?? {}),
      minor,
    );
  }
}

function* sizeProblems({ azure: { catalog } }: Run, config: InstallConfig, role: Role): Problems {
  const { type, isArm, osDisk, vmNetworkingType, settings } = poolOf(config, role);
  const field = POOL_FIELDS[role];
  const invalid = `${field}.type: Invalid value: "${type}"`;
  const size = catalog.size(type);
  if (!size) return yield `${invalid}: not found in region ${config.platform.azure.region}`;
  const least = role === 'master' ? 4 : 2;
  if (size.vCpus < least || size.memoryGB < least * 4)
    yield `${invalid}: instance type does not meet minimum resource requirements`;
  if (isArm !== (size.architecture === 'Arm64'))
    yield `${invalid}: instance type architecture '${size.architecture}' does not match install config architecture ${isArm ? 'arm64' : 'amd64'}`;
  const securityType = settings?.securityType;
  if (securityType && (securityType === 'ConfidentialVM') !== Boolean(size.confidentialComputing))
    yield `${field}.settings.securityType: Invalid value: "${securityType}": this security type is not supported for instance type ${type}`;
  if (osDisk.diskType === 'Premium_LRS' && !size.premiumDisks)
    yield `${field}.osDisk.diskType: Invalid value: "Premium_LRS": PremiumIO not supported for instance type ${type}`;
  if (vmNetworkingType === 'Accelerated' && !size.acceleratedNetworking)
    yield `${field}.vmNetworkingType: Invalid value: "Accelerated": vm networking type is not supported for instance type ${type}`;
}

function* subnetProblems({ azure }: Run, config: InstallConfig, role: Role): Problems {
  const { virtualNetwork, networkResourceGroupName } = config.platform.azure;
  const name = subnetNames(config)[role];
  const invalid = `${SUBNET_FIELDS[role]}: Invalid value: "${name}"`;
  const subnet = azure.resources.find(
    `${SUBSCRIPTION}/resourceGroups/${networkResourceGroupName}/providers/Microsoft.Network/virtualNetworks/${virtualNetwork}/subnets/${name}`,
  );
  if (!subnet) return yield `${invalid}: failed to retrieve subnet`;
  const { addressPrefix, addressPrefixes } = subnet.properties;
  const [first] = parseCIDR(addressPrefix ?? addressPrefixes![0]!);
  const ranges = (config.networking?.machineNetwork ?? [{ cidr: '10.0.0.0/16' }]).map(({ cidr }) =>
    parseCIDR(cidr),
  );
  if (!ranges.some((range) => range[0].kind() === first.kind() && first.match(range)))
    yield `${invalid}: subnet ${name} address prefix is outside of the specified machine networks`;
}

/** What it refuses once it has asked Azure. */
export function* cloudProblems(run: Run, config: InstallConfig): Problems {
  const { region, virtualNetwork } = config.platform.azure;
  if (!CLOUDS[run.azure.resources.world.cloud].regions.includes(region))
    return yield `platform.azure.region: Invalid value: region "${region}" is not valid or not available for this account`;
  for (const role of ROLES) {
    yield* sizeProblems(run, config, role);
    const { resourceGroup, storageAccountName } = poolOf(config, role).bootDiagnostics ?? {};
    const account = `${SUBSCRIPTION}/resourceGroups/${resourceGroup}/providers/Microsoft.Storage/storageAccounts/${storageAccountName}`;
    if (storageAccountName && !run.azure.resources.find(account))
      yield `${POOL_FIELDS[role]}.bootDiagnostics: Invalid value: GET ${account}: 404 Not Found`;
    if (virtualNetwork) yield* subnetProblems(run, config, role);
  }
}
