import { posix } from 'node:path';
import type { Cloud } from '../cloud/cloud';
import type { Cluster } from '../cloud/model';
import { CONFIG_MAP, CONSOLE, type KubeApi } from './kube-api';

const NETWORK_PODS = {
  Calico: ['calico-system', 'k8s-app', 'calico-node', ['calico-node']],
  OVNKubernetes: ['openshift-ovn-kubernetes', 'app', 'ovnkube-node', ['ovn-controller', 'nbdb']],
} as const;

export const appPodOf = (worker: string) =>
  `/api/v1/namespaces/default/pods/app-${worker.slice(-8)}`;

interface Wanted {
  metadata?: object;
  status?: object;
  [key: string]: unknown;
}

/** What IBM and OpenShift keep in a cluster, as far as the deploy steps can see it. */
export class Controllers {
  private readonly made = new Set<string>();
  private queue = Promise.resolve();

  constructor(
    private readonly cloud: Cloud,
    private readonly cluster: Cluster,
    readonly api: KubeApi,
    private readonly kubeletPort = 10250,
  ) {}

  /** Brings the cluster in line with the cloud. */
  reconcile() {
    return (this.queue = this.queue.then(async () => {
      const wanted = this.wanted();
      for (const path of [...this.made].filter((made) => !wanted.has(made))) {
        await this.send('DELETE', `${path}?gracePeriodSeconds=0`);
        this.made.delete(path);
      }
      for (const [path, object] of [...wanted].filter(([key]) => !this.made.has(key))) {
        const metadata = { name: posix.basename(path), ...object.metadata };
        await this.send('POST', posix.dirname(path), { ...object, metadata });
        if (object.status) await this.send('PATCH', `${path}/status`, { status: object.status });
        this.made.add(path);
      }
    }));
  }

  /** The autoscaler takes over the pools that its ConfigMap enables. */
  async followConfigMap() {
    if (!this.made.has(CONFIG_MAP)) return;
    const { data } = JSON.parse(await this.send('GET', CONFIG_MAP));
    const entries: { name: string; enabled: boolean }[] = JSON.parse(
      data['workerPoolsConfig.json'],
    );
    for (const pool of this.cluster.pools) {
      pool.autoscaled = entries.some(({ name, enabled }) => name === pool.name && enabled);
    }
  }

  private wanted() {
    const { cloud, cluster } = this;
    const plugin = cluster.networkPlugin as keyof typeof NETWORK_PODS;
    const [namespace, label, app, containers] = NETWORK_PODS[plugin];
    const wanted = new Map<string, Wanted>();
    wanted.set(`/api/v1/namespaces/${namespace}`, {});
    wanted.set(CONSOLE, {
      apiVersion: 'operator.openshift.io/v1',
      kind: 'Console',
      spec: { managementState: 'Managed' },
    });

    const ready = [{ type: 'Ready', status: 'True' }];
    const workers = cluster.pools.flatMap((pool) => pool.workers.map((one) => ({ ...one, pool })));
    for (const { id, state, pool, hasApp, isAbsent } of workers) {
      if (state !== 'deployed' || isAbsent) continue;
      const nodeName = `node-${id.slice(-8)}`;
      wanted.set(`/api/v1/nodes/${nodeName}`, {
        metadata: {
          labels: {
            'ibm-cloud.kubernetes.io/worker-id': id.slice(0, 63),
            'ibm-cloud.kubernetes.io/worker-pool-id': pool.id,
            ...(pool.isStoragePool && { 'cluster.ocs.openshift.io/openshift-storage': '' }),
          },
        },
        status: {
          conditions: ready,
          addresses: [{ type: 'InternalIP', address: '127.0.0.1' }],
          daemonEndpoints: { kubeletEndpoint: { Port: this.kubeletPort } },
        },
      });
      if (hasApp) {
        wanted.set(appPodOf(id), {
          metadata: { namespace: 'default' },
          spec: { nodeName, containers: [{ name: 'app', image: 'app' }] },
        });
      }
      if (!cloud.hasNetworkPods) continue;
      wanted.set(`/api/v1/namespaces/${namespace}/pods/${app}-${id.slice(-5)}`, {
        metadata: {
          namespace,
          labels: { [label]: app },
          ownerReferences: [{ apiVersion: 'apps/v1', kind: 'DaemonSet', name: app, uid: app }],
        },
        spec: { nodeName, containers: containers.map((name) => ({ name, image: name })) },
        status: { phase: 'Running', conditions: ready },
      });
    }

    const isDue = cloud.configMapMisses === 0 || this.made.has(CONFIG_MAP);
    if (cluster.addons['cluster-autoscaler'] && isDue) {
      const pools = [{ name: 'default', minSize: 1, maxSize: 2, enabled: false }];
      wanted.set(CONFIG_MAP, {
        data: {
          'workerPoolsConfig.json': JSON.stringify(pools),
          scanInterval: '1m',
          expander: 'random',
        },
      });
    }
    return wanted;
  }

  private async send(method: string, path: string, body?: object) {
    const type = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
    const { status, text } = await this.api(method, path, body && JSON.stringify(body), type);
    if (status >= 300) throw new Error(`${method} ${path}: ${text}`);
    return text;
  }
}
