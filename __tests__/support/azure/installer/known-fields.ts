/** The keys of an object in the install-config. `true` is a value that is not looked into. */
interface Fields {
  readonly [key: string]: Fields | true;
}

const plain = (names: string): Fields =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, true]));

/** From the installer's types in 4.18, 4.21 and 4.22. What came between is dated by guess. */
function fieldsOf(minor: number): Fields {
  const since = (first: number, fields: Fields) => (minor >= first ? fields : {});
  const diskEncryptionSet = plain('subscriptionId resourceGroup name');
  const boot = { uefiSettings: plain('secureBoot virtualizedTrustedPlatformModule') };
  const machine = {
    ...plain('zones type encryptionAtHost ultraSSDCapability vmNetworkingType'),
    osDisk: {
      ...plain('diskSizeGB diskType'),
      diskEncryptionSet,
      securityProfile: { diskEncryptionSet, ...plain('securityEncryptionType') },
    },
    osImage: plain('plan publisher offer sku version'),
    settings: { ...plain('securityType'), confidentialVM: boot, trustedLaunch: boot },
    ...since(19, {
      bootDiagnostics: plain('type resourceGroup storageAccountName'),
      identity: { type: true, userAssignedIdentities: plain('name subscription resourceGroup') },
    }),
    ...since(20, plain('dataDisks')),
  };
  const pool = {
    ...plain('name replicas hyperthreading architecture'),
    platform: { azure: machine },
    ...since(19, plain('fencing')),
    ...since(20, plain('diskSetup')),
    ...since(22, plain('management')),
  };
  const azure = {
    ...plain(`region armEndpoint clusterOSImage baseDomainResourceGroupName cloudName outboundType
      networkResourceGroupName virtualNetwork controlPlaneSubnet computeSubnet resourceGroupName
      userTags customerManagedKey`),
    defaultMachinePlatform: machine,
    ...since(21, { subnets: plain('name role'), userProvisionedDNS: true }),
    ...since(22, plain('allowSharedKeyAccess ipFamily')),
  };
  return {
    ...plain(`apiVersion kind metadata additionalTrustBundle additionalTrustBundlePolicy sshKey
      baseDomain pullSecret publish fips cpuPartitioningMode credentialsMode bootstrapInPlace
      featureSet featureGates`),
    networking: {
      ...plain('networkType serviceNetwork clusterNetworkMTU machineCIDR type serviceCIDR'),
      machineNetwork: plain('cidr'),
      clusterNetwork: plain('cidr hostPrefix hostSubnetLength'),
      clusterNetworks: plain('cidr hostPrefix hostSubnetLength'),
      ...since(19, { ovnKubernetesConfig: { ipv4: plain('internalJoinSubnet') } }),
    },
    controlPlane: pool,
    compute: pool,
    platform: { azure },
    proxy: plain('httpProxy httpsProxy noProxy'),
    imageContentSources: plain('source mirrors'),
    imageDigestSources: { ...plain('source mirrors'), ...since(20, plain('sourcePolicy')) },
    operatorPublishingStrategy: plain('ingress apiserver'),
    capabilities: plain('baselineCapabilitySet additionalEnabledCapabilities'),
    ...since(19, { arbiter: pool }),
    ...since(22, plain('osImageStream pki')),
  };
}

/** The config as that release reads it, and the keys it ignores. Like Go, this disregards case. */
export function knownPart<Config>(config: Config, minor: number) {
  const unknown: string[] = [];
  const keep = (value: unknown, fields: Fields | true): unknown => {
    if (fields === true || typeof value !== 'object' || !value) return value;
    if (Array.isArray(value)) return value.map((item) => keep(item, fields));
    const known: Record<string, unknown> = {};
    for (const key of Object.keys(value).sort()) {
      const name = Object.keys(fields).find((field) => field.toLowerCase() === key.toLowerCase());
      if (name) known[name] = keep(value[key as keyof object], fields[name]!);
      else unknown.push(key);
    }
    return known;
  };
  return { config: keep(config, fieldsOf(minor)) as Config, unknown };
}
