import { stringify } from 'yaml';
import { INFRA_ROLE } from '../clouds/azure/installer/machine-sets';

const nodeSelector = { [INFRA_ROLE]: '' };
const tolerations = [{ key: INFRA_ROLE, operator: 'Exists', effect: 'NoSchedule' }];

const METRICS_SERVER_MINOR = 16;
const MONITORING_PLUGIN_MINOR = 14;

/** The default router on infra nodes. A private cluster's installer has written one already. */
export function routerOnInfra(written: { spec?: object } = {}): object {
  return {
    apiVersion: 'operator.openshift.io/v1',
    kind: 'IngressController',
    metadata: { name: 'default', namespace: 'openshift-ingress-operator' },
    spec: {
      ...written.spec,
      nodePlacement: { nodeSelector: { matchLabels: nodeSelector }, tolerations },
    },
  };
}

/** The operator fills in the storage. */
export function registryOnInfra(): object {
  return {
    apiVersion: 'imageregistry.operator.openshift.io/v1',
    kind: 'Config',
    metadata: { name: 'cluster' },
    spec: { managementState: 'Managed', replicas: 2, storage: {}, nodeSelector, tolerations },
  };
}

/** The operator refuses components that its release does not have. */
export function monitoringOnInfra(minor: number): object {
  const components = [
    'alertmanagerMain',
    'kubeStateMetrics',
    'openshiftStateMetrics',
    'prometheusK8s',
    'prometheusOperator',
    'telemeterClient',
    'thanosQuerier',
    minor >= METRICS_SERVER_MINOR ? 'metricsServer' : 'k8sPrometheusAdapter',
    ...(minor >= MONITORING_PLUGIN_MINOR ? ['monitoringPlugin'] : []),
  ];
  const config = Object.fromEntries(
    components.map((name) => [name, { nodeSelector, tolerations }]),
  );
  return {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'cluster-monitoring-config', namespace: 'openshift-monitoring' },
    data: { 'config.yaml': stringify(config, { aliasDuplicateObjects: false }) },
  };
}
