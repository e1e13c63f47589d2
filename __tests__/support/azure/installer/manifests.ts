import { createHash, randomUUID } from 'node:crypto';
import { stringify } from 'yaml';
import type { Cluster } from './cluster';
import { poolOf } from './install-config';
import { machineManifests } from './machine-manifests';
import { pointerConfig } from './pointer';

export const base64 = (text = '') => Buffer.from(text).toString('base64');

const setting = (kind: string, spec: object, status: object = {}) => ({
  apiVersion: 'config.openshift.io/v1',
  kind,
  metadata: { creationTimestamp: null, name: 'cluster' },
  spec,
  status,
});

const holder = (kind: string, namespace: string, name: string, data: object) => ({
  apiVersion: 'v1',
  data,
  kind,
  metadata: { namespace, name },
});

function cloudProviderConfig({ id, azure, credentials, ...cluster }: Cluster) {
  const config = {
    cloud: cluster.cloudName,
    tenantId: credentials.tenantId,
    aadClientId: '',
    aadClientSecret: '',
    aadClientCertPath: '',
    aadClientCertPassword: '',
    useManagedIdentityExtension: true,
    userAssignedIdentityID: '',
    subscriptionId: credentials.subscriptionId,
    resourceGroup: cluster.group,
    location: azure.region,
    vnetName: cluster.vnet,
    vnetResourceGroup: cluster.networkGroup,
    subnetName: cluster.subnets.worker,
    securityGroupName: `${id}-nsg`,
    routeTableName: `${id}-node-routetable`,
    vmType: 'standard',
    loadBalancerSku: 'standard',
    cloudProviderBackoff: true,
    useInstanceMetadata: true,
    excludeMasterFromStandardLB: false,
    cloudProviderBackoffDuration: 6,
    putVMSSVMBatchSize: 0,
    enableMigrateToIPBasedBackendPoolAPI: false,
  };
  return {
    apiVersion: 'v1',
    data: { config: `${JSON.stringify(config, null, '\t')}\n` },
    kind: 'ConfigMap',
    metadata: {
      creationTimestamp: null,
      name: 'cloud-provider-config',
      namespace: 'openshift-config',
    },
  };
}

const INTERNAL_INGRESS = {
  apiVersion: 'operator.openshift.io/v1',
  kind: 'IngressController',
  metadata: { creationTimestamp: null, name: 'default', namespace: 'openshift-ingress-operator' },
  spec: {
    clientTLS: { clientCA: { name: '' }, clientCertificatePolicy: '' },
    endpointPublishingStrategy: {
      loadBalancer: { scope: 'Internal' },
      type: 'LoadBalancerService',
    },
    httpCompression: {},
    httpErrorCodePages: { name: '' },
    tuningOptions: { reloadInterval: '0s' },
    unsupportedConfigOverrides: null,
  },
  status: { availableReplicas: 0, domain: '', selector: '' },
};

function clusterManifests(cluster: Cluster) {
  const { id, config, azure, domain, group, secrets, minor } = cluster;
  const isInternal = config.publish === 'Internal';
  const isTrustedByAll =
    config.additionalTrustBundle &&
    (config.proxy || config.additionalTrustBundlePolicy === 'Always');
  const workers = poolOf(config, 'worker').replicas;
  const zone = (inGroup: string | undefined, path: string) => ({
    id: `/subscriptions/${cluster.credentials.subscriptionId}/resourceGroups/${inGroup}/providers/Microsoft.Network/${path}`,
  });
  const resourceTags =
    azure.userTags && Object.entries(azure.userTags).map(([key, value]) => ({ key, value }));
  return {
    'cloud-provider-config.yaml': cloudProviderConfig(cluster),
    'cluster-config.yaml': holder('ConfigMap', 'kube-system', 'cluster-config-v1', {
      'install-config': stringify({ ...config, pullSecret: '' }),
    }),
    'cluster-dns-02-config.yml': setting('DNS', {
      baseDomain: domain,
      platform: { aws: null, type: '' },
      privateZone: zone(group, `privateDnsZones/${domain}`),
      publicZone: isInternal
        ? undefined
        : zone(azure.baseDomainResourceGroupName, `dnszones/${config.baseDomain}`),
    }),
    'cluster-infrastructure-02-config.yml': setting(
      'Infrastructure',
      {
        cloudConfig: { key: 'config', name: 'cloud-provider-config' },
        platformSpec: { type: 'Azure' },
      },
      {
        apiServerInternalURI: `https://api-int.${domain}:6443`,
        apiServerURL: `https://api.${domain}:6443`,
        controlPlaneTopology: 'HighlyAvailable',
        cpuPartitioning: 'None',
        etcdDiscoveryDomain: '',
        infrastructureName: id,
        infrastructureTopology: workers === 1 ? 'SingleReplica' : 'HighlyAvailable',
        platform: 'Azure',
        platformStatus: {
          azure: {
            cloudLoadBalancerConfig: minor >= 21 ? { dnsType: 'PlatformDefault' } : undefined,
            cloudName: cluster.cloudName,
            ipFamily: minor >= 22 ? (azure.ipFamily ?? 'IPv4') : undefined,
            networkResourceGroupName: cluster.networkGroup,
            resourceGroupName: group,
            resourceTags,
          },
          type: 'Azure',
        },
      },
    ),
    'cluster-ingress-02-config.yml': setting(
      'Ingress',
      { domain: `apps.${domain}`, loadBalancer: { platform: { type: '' } } },
      { defaultPlacement: 'Workers' },
    ),
    'cluster-ingress-default-ingresscontroller.yaml': isInternal ? INTERNAL_INGRESS : undefined,
    'cluster-network-02-config.yml': setting('Network', {
      networkType: 'OVNKubernetes',
      ...config.networking,
    }),
    'cluster-proxy-01-config.yaml': setting('Proxy', {
      ...config.proxy,
      trustedCA: { name: isTrustedByAll ? 'user-ca-bundle' : '' },
    }),
    'image-digest-mirror-set.yaml': config.imageDigestSources?.length && {
      apiVersion: 'config.openshift.io/v1',
      kind: 'ImageDigestMirrorSet',
      metadata: { name: 'image-digest-mirror' },
      spec: {
        imageDigestMirrors: config.imageDigestSources.map(({ source, mirrors, sourcePolicy }) => ({
          source,
          mirrors,
          mirrorSourcePolicy: sourcePolicy,
        })),
      },
    },
    'cluster-scheduler-02-config.yml': setting('Scheduler', {
      mastersSchedulable: workers === 0,
      policy: { name: '' },
      profileCustomizations: { dynamicResourceAllocation: '' },
    }),
    'cvo-overrides.yaml': {
      ...setting('ClusterVersion', {
        channel: `stable-4.${cluster.minor}`,
        clusterID: randomUUID(),
      }),
      metadata: { name: 'version' },
    },
    'kube-cloud-config.yaml': holder('Secret', 'kube-system', 'kube-cloud-cfg', { config: '' }),
    'kube-system-configmap-root-ca.yaml': holder('ConfigMap', 'kube-system', 'root-ca', {
      'ca.crt': secrets.tls['root-ca'].cert,
    }),
    ...(minor >= 21 && {
      'machine-config-server-ca-configmap.yaml': holder(
        'ConfigMap',
        'openshift-machine-config-operator',
        'machine-config-server-ca',
        { 'ca-bundle.crt': secrets.tls['root-ca'].cert },
      ),
      'machine-config-server-ca-secret.yaml': holder(
        'Secret',
        'openshift-machine-config-operator',
        'machine-config-server-ca',
        { 'tls.key': base64(secrets.tls['root-ca'].key) },
      ),
    }),
    'machine-config-server-tls-secret.yaml': holder(
      'Secret',
      'openshift-machine-config-operator',
      'machine-config-server-tls',
      { 'tls.key': base64(secrets.tls['root-ca'].key) },
    ),
    'openshift-config-secret-pull-secret.yaml': holder(
      'Secret',
      'openshift-config',
      'pull-secret',
      { '.dockerconfigjson': base64(config.pullSecret) },
    ),
    'user-ca-bundle-config.yaml': config.additionalTrustBundle
      ? holder('ConfigMap', 'openshift-config', 'user-ca-bundle', {
          'ca-bundle.crt': config.additionalTrustBundle,
        })
      : undefined,
  };
}

function openshiftManifests(cluster: Cluster) {
  const { id, config, credentials, secrets } = cluster;
  const cloudCredentials = {
    azure_subscription_id: base64(credentials.subscriptionId),
    azure_client_id: base64(credentials.clientId),
    azure_client_secret: base64(credentials.clientSecret),
    azure_tenant_id: base64(credentials.tenantId),
    azure_resource_prefix: base64(id),
    azure_resourcegroup: base64(cluster.group),
    azure_region: base64(cluster.azure.region),
  };
  const byRole = ['master', 'worker'].flatMap((role) => [
    [
      `99_openshift-cluster-api_${role}-user-data-secret.yaml`,
      holder('Secret', 'openshift-machine-api', `${role}-user-data`, {
        userData: base64(
          pointerConfig(cluster.domain, role, secrets.tls['root-ca'].cert, cluster.minor),
        ),
      }),
    ],
    [
      `99_openshift-machineconfig_99-${role}-ssh.yaml`,
      config.sshKey && {
        apiVersion: 'machineconfiguration.openshift.io/v1',
        kind: 'MachineConfig',
        metadata: {
          name: `99-${role}-ssh`,
          labels: { 'machineconfiguration.openshift.io/role': role },
        },
        spec: {
          config: { passwd: { users: [{ name: 'core', sshAuthorizedKeys: [config.sshKey] }] } },
        },
      },
    ],
  ]);
  return {
    ...machineManifests(cluster),
    ...Object.fromEntries(byRole),
    '99_cloud-creds-secret.yaml':
      config.credentialsMode === 'Manual'
        ? undefined
        : holder('Secret', 'kube-system', 'azure-credentials', cloudCredentials),
    '99_feature-gate.yaml': setting('FeatureGate', { featureSet: config.featureSet }),
    '99_kubeadmin-password-secret.yaml': holder('Secret', 'kube-system', 'kubeadmin', {
      kubeadmin: createHash('sha256').update(secrets.password).digest('base64'),
    }),
    '99_osimagestream.yaml': cluster.minor >= 22 && {
      apiVersion: 'machineconfiguration.openshift.io/v1',
      kind: 'OSImageStream',
      metadata: { name: 'cluster' },
    },
    '99_role-cloud-creds-secret-reader.yaml': {
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'Role',
      metadata: { namespace: 'kube-system', name: 'azure-creds-secret-reader' },
    },
    'openshift-install-manifests.yaml': holder(
      'ConfigMap',
      'openshift-config',
      'openshift-install-manifests',
      { invoker: 'user' },
    ),
  };
}

/** Only the names and the secret in plain text matter here. */
function clusterApiManifests({ id, credentials }: Cluster) {
  const machines = ['bootstrap', 'master-0', 'master-1', 'master-2'].flatMap((name) => [
    `machines/10_inframachine_${id}-${name}`,
    `machines/10_machine_${id}-${name}`,
  ]);
  const names = [
    '000_capi-namespace',
    '00_azure-namespace',
    '01_azure-cluster-controller-identity-default',
    '01_capi-cluster-0',
    '02_azure-cluster',
    ...machines,
  ];
  return {
    ...Object.fromEntries(names.map((name) => [`${name}.yaml`, { metadata: { name: id } }])),
    '01_azure-client-secret.yaml': {
      apiVersion: 'v1',
      kind: 'Secret',
      stringData: { clientSecret: credentials.clientSecret },
    },
  };
}

/** What `create manifests` writes, by path. */
export function allManifests(cluster: Cluster): Record<string, string> {
  const withoutNullDates = (key: unknown, value: unknown) =>
    key === 'creationTimestamp' && cluster.minor >= 21 ? undefined : value;
  const folders = {
    manifests: clusterManifests(cluster),
    openshift: openshiftManifests(cluster),
    'cluster-api': clusterApiManifests(cluster),
  };
  return Object.fromEntries(
    Object.entries(folders).flatMap(([folder, files]) =>
      Object.entries(files)
        .filter(([, manifest]) => manifest)
        .map(([name, manifest]) => [
          `${folder}/${name}`,
          stringify(manifest, withoutNullDates, {
            aliasDuplicateObjects: false,
            compat: 'yaml-1.1',
          }),
        ]),
    ),
  );
}
