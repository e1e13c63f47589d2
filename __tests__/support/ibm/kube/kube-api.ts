export * from '../../kube/kube-api';

export const CONFIG_MAP = '/api/v1/namespaces/kube-system/configmaps/iks-ca-configmap';
export const CONSOLE = '/apis/operator.openshift.io/v1/consoles/cluster';
