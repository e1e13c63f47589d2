import type { Controller, OpenShift } from '..';
import { BOOTSTRAPPER, REQUESTS } from '../../../../scripts/openshift/certificate-requests';
import { isTrue, NODES, type Node } from '../../../../scripts/openshift/objects';
import { NODE_LEASES } from '../../../../scripts/openshift/restarted-nodes';
import { requestCertificate } from '../certificate-requests';
import { condition } from '../conditions';

/** The requests that a kubelet has filed since its start. */
interface Outage {
  client?: string;
  serving?: string;
}

/** The kubelets of VMs that were stopped. Each comes back with expired certificates. */
class Kubelets {
  /** The nodes that have not got both their certificates since they were stopped. */
  readonly outages = new Map<string, Outage>();
  /** Otherwise a node is back as soon as its VM runs. */
  certificatesExpire = true;
  private readonly starts = new Map<string, number>();
  /** Only these have a lease, which spares each round the others'. */
  private readonly leased = new Set<string>();

  constructor(private readonly openshift: OpenShift) {}

  async round() {
    const { azure, admin } = this.openshift;
    if (!azure) return;
    const starts = azure.writes().filter(({ path }) => path.endsWith('/start'));
    for (const { id, name } of azure.list('Microsoft.Compute/virtualMachines')) {
      const isRunning = azure.machines.powerState(id) === 'running';
      // No round runs while nobody calls the API, so a whole outage can pass unseen.
      const count = starts.filter(({ path }) => path.endsWith(`/${name}/start`)).length;
      if (!isRunning || count > (this.starts.get(name) ?? 0)) this.outages.set(name, {});
      this.starts.set(name, count);

      const outage = this.outages.get(name);
      const node = outage && (await admin.get<Node>({ ...NODES, name }));
      const isReady =
        !outage || (isRunning && node !== undefined && (await this.signIn(node, outage)));
      if (node) {
        this.leased.add(name);
        const status = { conditions: [condition('Ready', isReady)] };
        await admin.patch({ ...NODES, name }, { status }, 'status');
      }
      if (this.leased.has(name)) await this.renewLease(name, isReady);
    }
  }

  /** Tells whether the kubelet has its client certificate. */
  private async signIn({ metadata: { name, annotations } }: Node, outage: Outage) {
    const { admin } = this.openshift;
    const isApproved = async (request: string) =>
      isTrue(await admin.get<Node>({ ...REQUESTS, name: request }), 'Approved');
    // A resize is too short for a certificate to expire.
    if (this.certificatesExpire && !annotations?.['openshift-cdktf/resizing']) {
      outage.client ??= await requestCertificate(admin, name, 'client', BOOTSTRAPPER);
      if (!(await isApproved(outage.client))) return false;
      outage.serving ??= await requestCertificate(admin, name, 'serving', `system:node:${name}`);
      if (!(await isApproved(outage.serving))) return true;
    }
    this.outages.delete(name);
    return true;
  }

  private renewLease(name: string, isAlive: boolean) {
    const { namespace, ...type } = NODE_LEASES;
    const renewTime = new Date(isAlive ? Date.now() : 0).toISOString().replace('Z', '000Z');
    return this.openshift.admin.apply({
      ...type,
      metadata: { namespace, name },
      spec: { renewTime },
    });
  }
}

const running = new WeakMap<OpenShift, Kubelets>();

export function kubeletsOf(openshift: OpenShift) {
  if (!running.has(openshift)) running.set(openshift, new Kubelets(openshift));
  return running.get(openshift)!;
}

export const kubelets: Controller = (openshift) => kubeletsOf(openshift).round();
