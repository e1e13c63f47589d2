// What people can change in Azure, for each attribute that the provider has for these resources.
import type { Resource } from '../support/azure';
import { MASTER_SIZES } from './azure-edits';
import { REGION, THEIRS, type Item, type Site } from './azure-site';
import type { Dice } from './dice';

/** A change gives values by their paths in the resource. A text says why there is none. */
type Change = (scene: { site: Site; resource: Resource }) => Record<string, unknown>;
type Table = Record<string, Change | string>;

const at =
  (path: string, value: unknown): Change =>
  () => ({ [`properties.${path}`]: value });

/** Something of the platform team's, in a group of its own. */
function theirs({ azure }: Site, type: string, body: object = {}) {
  const id = `${azure.addGroup(`${THEIRS}-rg`)}/providers/Microsoft.${type}/${THEIRS}`;
  return { id: (azure.get(id) ?? azure.put(id, { location: REGION, ...body })).id };
}

const pointing =
  (path: string, type: string): Change =>
  ({ site }) => ({ [`properties.${path}`]: theirs(site, type) });

const all = (entry: Change | string, ...attributes: string[]): Table =>
  Object.fromEntries(attributes.map((attribute) => [attribute, entry]));

const FIXED = 'Azure cannot change it once the resource exists.';
const COMMON: Table = {
  ...all(FIXED, 'name', 'location', 'edge_zone'),
  resource_group_name: 'A resource that was moved reads as missing, which is a disturbance.',
  tags: 'They have moves of their own.',
  ...all('It is not stored in Azure.', 'id', 'timeouts'),
};

const addIdentity: Change = ({ resource }) => ({
  'identity.type': resource.identity ? 'SystemAssigned, UserAssigned' : 'SystemAssigned',
});

const swapDisk: Change = ({ site, resource }) => {
  const name = `${resource.name}-restored`;
  const disk = { ...site.diskOf(resource), managedBy: undefined };
  const { id } = site.azure.put(disk.id.replace(/[^/]+$/, name), disk);
  const path = 'properties.storageProfile.osDisk';
  return { [`${path}.name`]: name, [`${path}.managedDisk.id`]: id };
};

const MACHINE: Table = {
  ...COMMON,
  ...all(
    FIXED,
    ...['admin_username', 'computer_name', 'custom_data', 'provision_vm_agent', 'plan'],
    ...['availability_set_id', 'zone', 'platform_fault_domain', 'source_image_id'],
    ...['source_image_reference', 'priority', 'os_disk.diff_disk_settings'],
    ...['admin_password', 'admin_ssh_key', 'disable_password_authentication'],
  ),
  ...all('Only a spot VM has it.', 'eviction_policy', 'max_bid_price'),
  ...all(
    'Only a confidential VM has it.',
    'os_disk.security_encryption_type',
    'os_disk.secure_vm_disk_encryption_set_id',
  ),
  ...all(
    'It contradicts the file, so it is among the troubles.',
    'os_disk.disk_size_gb',
    'os_disk.storage_account_type',
  ),
  size: at('hardwareProfile.vmSize', MASTER_SIZES[1]),
  ...all(
    at('osProfile.linuxConfiguration.patchSettings', {
      patchMode: 'AutomaticByPlatform',
      assessmentMode: 'AutomaticByPlatform',
      automaticByPlatformSettings: {
        rebootSetting: 'Never',
        bypassPlatformSafetyChecksOnUserSchedule: true,
      },
    }),
    ...['patch_mode', 'patch_assessment_mode', 'reboot_setting'],
    'bypass_platform_safety_checks_on_user_schedule_enabled',
  ),
  ...all(
    () => ({
      'properties.securityProfile.securityType': 'TrustedLaunch',
      'properties.securityProfile.uefiSettings': { secureBootEnabled: true, vTpmEnabled: true },
    }),
    ...['secure_boot_enabled', 'vtpm_enabled'],
  ),
  ...all(swapDisk, 'os_managed_disk_id', 'os_disk.name'),
  encryption_at_host_enabled: at('securityProfile.encryptionAtHost', true),
  allow_extension_operations: at('osProfile.allowExtensionOperations', true),
  vm_agent_platform_updates_enabled: at(
    'osProfile.linuxConfiguration.enableVMAgentPlatformUpdates',
    true,
  ),
  extensions_time_budget: at('extensionsTimeBudget', 'PT30M'),
  license_type: at('licenseType', 'RHEL_BYOS'),
  user_data: at('userData', btoa('inventory')),
  disk_controller_type: at('storageProfile.diskControllerType', 'NVMe'),
  additional_capabilities: at('additionalCapabilities.ultraSSDEnabled', true),
  boot_diagnostics: at('diagnosticsProfile.bootDiagnostics', { enabled: false }),
  os_image_notification: at('scheduledEventsProfile.osImageNotificationProfile', {
    enable: true,
    notBeforeTimeout: 'PT15M',
  }),
  termination_notification: at('scheduledEventsProfile.terminateNotificationProfile', {
    enable: true,
    notBeforeTimeout: 'PT10M',
  }),
  capacity_reservation_group_id: pointing(
    'capacityReservation.capacityReservationGroup',
    'Compute/capacityReservationGroups',
  ),
  dedicated_host_group_id: pointing('hostGroup', 'Compute/hostGroups'),
  dedicated_host_id: ({ site }) => {
    theirs(site, 'Compute/hostGroups');
    return { 'properties.host': theirs(site, `Compute/hostGroups/${THEIRS}/hosts`) };
  },
  proximity_placement_group_id: pointing(
    'proximityPlacementGroup',
    'Compute/proximityPlacementGroups',
  ),
  virtual_machine_scale_set_id: pointing(
    'virtualMachineScaleSet',
    'Compute/virtualMachineScaleSets',
  ),
  gallery_application: ({ site }) => ({
    'properties.applicationProfile.galleryApplications': [
      {
        packageReferenceId: `${theirs(site, 'Compute/galleries').id}/applications/agent/versions/1.0.0`,
      },
    ],
  }),
  secret: ({ site }) => ({
    'properties.osProfile.secrets': [
      {
        sourceVault: theirs(site, 'KeyVault/vaults'),
        vaultCertificates: [{ certificateUrl: 'https://theirs.vault.azure.net/secrets/agent/1' }],
      },
    ],
  }),
  identity: addIdentity,
  network_interface_ids: ({ site, resource }) => {
    const [first] = resource.properties.networkProfile!.networkInterfaces;
    const second = site.azure.put(`${first!.id}-${THEIRS}`, { location: REGION });
    return { 'properties.networkProfile.networkInterfaces.1': { id: second.id } };
  },
  'os_disk.caching': at('storageProfile.osDisk.caching', 'None'),
  'os_disk.write_accelerator_enabled': at('storageProfile.osDisk.writeAcceleratorEnabled', true),
  'os_disk.disk_encryption_set_id': pointing(
    'storageProfile.osDisk.managedDisk.diskEncryptionSet',
    'Compute/diskEncryptionSets',
  ),
};

const INTERFACE: Table = {
  ...COMMON,
  accelerated_networking_enabled: at('enableAcceleratedNetworking', false),
  ip_forwarding_enabled: at('enableIPForwarding', true),
  dns_servers: at('dnsSettings.dnsServers', ['10.0.0.53']),
  internal_dns_name_label: ({ resource }) => ({
    'properties.dnsSettings.internalDnsNameLabel': resource.name,
  }),
  ...all(
    () => ({
      'properties.auxiliaryMode': 'AcceleratedConnections',
      'properties.auxiliarySku': 'A1',
    }),
    ...['auxiliary_mode', 'auxiliary_sku'],
  ),
  ip_configuration: at('ipConfigurations.0.properties.privateIPAllocationMethod', 'Static'),
};

const inService =
  (service: string, properties: object): Change =>
  ({ site, resource }) => {
    site.azure.put(`${resource.id}/${service}/default`, { properties });
    return {};
  };

const ACCOUNT: Table = {
  ...COMMON,
  ...all(
    FIXED,
    ...['account_kind', 'account_tier', 'dns_endpoint_type', 'infrastructure_encryption_enabled'],
    ...['nfsv3_enabled', 'provisioned_billing_model_version', 'immutability_policy'],
    ...['queue_encryption_key_type', 'table_encryption_key_type'],
  ),
  ...all('The stand-in keeps no settings of the data plane.', 'queue_properties', 'static_website'),
  ...all(
    'It would lock out the deploy or Entra, and the stand-in has no firewall.',
    ...['public_network_access_enabled', 'network_rules'],
  ),
  account_replication_type: () => ({ 'sku.name': 'Standard_ZRS' }),
  access_tier: at('accessTier', 'Cool'),
  allowed_copy_scope: at('allowedCopyScope', 'AAD'),
  large_file_share_enabled: at('largeFileSharesState', 'Enabled'),
  is_hns_enabled: at('isHnsEnabled', true),
  sftp_enabled: () => ({ 'properties.isHnsEnabled': true, 'properties.isSftpEnabled': true }),
  azure_files_authentication: at('azureFilesIdentityBasedAuthentication', {
    directoryServiceOptions: 'AADKERB',
  }),
  custom_domain: at('customDomain', { name: 'files.example.com' }),
  routing: at('routingPreference', { routingChoice: 'InternetRouting' }),
  sas_policy: at('sasPolicy', { sasExpirationPeriod: '1.00:00:00', expirationAction: 'Log' }),
  customer_managed_key: at('encryption', {
    keySource: 'Microsoft.Keyvault',
    keyvaultproperties: { keyvaulturi: 'https://theirs.vault.azure.net/', keyname: 'storage' },
  }),
  identity: addIdentity,
  blob_properties: inService('blobServices', { isVersioningEnabled: true }),
  share_properties: inService('fileServices', {
    shareDeleteRetentionPolicy: { enabled: true, days: 7 },
  }),
  min_tls_version: at('minimumTlsVersion', 'TLS1_0'),
  https_traffic_only_enabled: at('supportsHttpsTrafficOnly', false),
  shared_access_key_enabled: at('allowSharedKeyAccess', true),
  default_to_oauth_authentication: at('defaultToOAuthAuthentication', false),
  local_user_enabled: at('isLocalUserEnabled', true),
  cross_tenant_replication_enabled: at('allowCrossTenantReplication', true),
  allow_nested_items_to_be_public: ({ resource }) => ({
    'properties.allowBlobPublicAccess': !resource.name.startsWith('oidc'),
  }),
};

/** By the provider's type. A master's disk is the block `os_disk` of its VM. */
export const ATTRIBUTES = {
  azurerm_linux_virtual_machine: MACHINE,
  azurerm_network_interface: INTERFACE,
  azurerm_storage_account: ACCOUNT,
};

/** Changes that weaken an account. A deploy undoes them, and keeps any other but a master's size. */
const WEAKENING = [
  ...['min_tls_version', 'https_traffic_only_enabled', 'shared_access_key_enabled'],
  'local_user_enabled',
  ...['cross_tenant_replication_enabled', 'allow_nested_items_to_be_public'],
];

const valueAt = (holder: Item, path: string) =>
  JSON.stringify(path.split('.').reduce((part, key) => part?.[key], holder));

function setAt(holder: Item, path: string, value: unknown) {
  const keys = path.split('.');
  const last = keys.pop()!;
  keys.reduce((part, key) => (part[key] ??= {}), holder)[last] = value;
}

export function setValues({ azure }: Site, id: string, values: Record<string, unknown>) {
  const resource = structuredClone(azure.get(id)!);
  for (const [path, value] of Object.entries(values)) setAt(resource, path, value);
  azure.put(id, resource);
}

export function changeAttribute(site: Site, table: Table, attribute: string, resource: Resource) {
  const { id, name, properties } = resource;
  const values = (table[attribute] as Change)({ site, resource });
  setValues(site, id, values);
  // The oracle compares the size with the file.
  if (attribute === 'size') return;
  for (const [path, value] of Object.entries(values)) {
    (WEAKENING.includes(attribute) ? site.passing : site.lasting).set(`${path} of ${name}`, () => {
      const now = site.azure.get(id);
      const isSame = now?.properties.vmId === properties.vmId;
      return isSame && valueAt(now, path) === JSON.stringify(value);
    });
  }
}

export const changeableIn = (table: Table) =>
  Object.keys(table).filter((attribute) => typeof table[attribute] !== 'string');

/** Changes a few attributes at once, of one of the resources or of all. */
export function changeAttributes(site: Site, table: Table, resources: Resource[], dice: Dice) {
  const attributes = [0, 1, 2].map(() => dice.pick(changeableIn(table)));
  const chosen = dice.chance(50) ? resources : [dice.pick(resources)];
  for (const attribute of attributes) {
    for (const { id } of chosen) changeAttribute(site, table, attribute, site.azure.get(id)!);
  }
  return { attributes, of: chosen.map(({ name }) => name) };
}
