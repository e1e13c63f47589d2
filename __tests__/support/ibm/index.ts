import { startLoopback, type Handler } from '../loopback';
import { containersApi } from './api/containers';
import { iamApi, resourceControllerApi, taggingApi } from './api/platform';
import { vpcApi } from './api/vpc';
import { API_KEY } from './cloud/catalogue';
import { Cloud } from './cloud/cloud';
import { startKubeApiserver } from './kube/apiserver';
import { Masters } from './kube/masters';
import { startPlugin } from './plugin/server';

export { ACCOUNT_ID, API_KEY, GROUP_ID, SUBNETS, VPC_ID } from './cloud/catalogue';
export type { Cloud } from './cloud/cloud';
export { POOL, runningCluster } from './cloud/running-cluster';
export { CONFIG_MAP, CONSOLE } from './kube/kube-api';

const REGIONS = ['us-south', 'us-east', 'eu-de', 'eu-gb', 'eu-es', 'jp-tok', 'au-syd', 'ca-tor'];

function hostsOf(cloud: Cloud, masters: Masters) {
  const [iam, containers, vpc] = [iamApi(cloud), containersApi(cloud, masters), vpcApi(cloud)];
  const [controller, tags, master] = [
    resourceControllerApi(cloud),
    taggingApi(cloud),
    masters.handler(),
  ];
  const hosts: Record<string, Handler> = {
    iam,
    'private.iam': iam,
    containers,
    'resource-controller': controller,
    'private.resource-controller': controller,
    'tags.global-search-tagging': tags,
    'tags.private.global-search-tagging': tags,
  };
  for (const region of REGIONS) {
    Object.assign(hosts, {
      [`${region}.containers`]: containers,
      [`private.${region}.containers`]: containers,
      [`${region}.iaas`]: vpc,
      [`${region}.private.iaas`]: vpc,
      [`c100-e.${region}.containers`]: master,
      [`*.private.${region}.containers`]: master,
      [`*.vpe.private.${region}.containers`]: master,
    });
  }
  return Object.fromEntries(
    Object.entries(hosts).map(([name, handler]) => [`${name}.cloud.ibm.com`, handler]),
  );
}

/**
 * IBM Cloud on loopback, for a `Project`: the provider plugin and the HTTP APIs, over one account.
 * With `kubeApiserver`, the cluster's Kubernetes API is a real one, which takes seconds to start.
 */
export async function startIbm({ kubeApiserver = false } = {}) {
  const cloud = new Cloud();
  const real = kubeApiserver ? await startKubeApiserver(cloud) : undefined;
  const masters = new Masters(cloud, real);
  const [plugin, loopback] = await Promise.all([
    startPlugin(cloud),
    startLoopback(hostsOf(cloud, masters)),
  ]);
  masters.ca = loopback.ca;
  return {
    cloud,
    masters,
    loopback,
    providerMirror: plugin.providerMirror,
    env: { ...loopback.env, ...plugin.env, IC_API_KEY: API_KEY },
    async stop() {
      await Promise.all([plugin.stop(), loopback.stop(), real?.stop()]);
    },
  };
}

export type Ibm = Awaited<ReturnType<typeof startIbm>>;
