import type { Controller, OpenShift } from '..';
import {
  MACHINE_SETS,
  MACHINES,
  type Machine,
  type MachineSet,
  type WorkerNode,
} from '../../../../scripts/clouds/azure/pools/objects';
import { isTrue, NODES, pathOf, PODS, refOf } from '../../../../scripts/openshift/objects';
import { Autoscaler } from './autoscaler';
import { MachineSetController } from './machine-sets';
import { REAL_CONTROLLER, startRealController } from './real-machine-sets';

const FINALIZER = 'machine.machine.openshift.io';

/** Azure refuses the VM, or it never registers as a node, or its node never gets ready. */
export type Fate = 'fails' | 'never joins' | 'never ready';

/** Stands in for the Machine, drain and node link controllers and the kubelets, and runs the sets' controllers. */
class MachineApi {
  /** Sizes for which Azure refuses to create a VM. */
  readonly refusedSizes = new Set<string>();
  /** Asked at each step of a new machine, so one that is stuck goes on when the answer changes. */
  fateOf: (machine: Machine) => Fate | undefined = () => undefined;
  readonly sets = new MachineSetController();
  readonly autoscaler = new Autoscaler();
  /** In order: `ready <node>` and `drain <node>`. */
  readonly events: string[] = [];
  private awaitRealController?: () => Promise<void>;
  private isInstalled = false;

  constructor(private readonly openshift: OpenShift) {}

  private get admin() {
    return this.openshift.admin;
  }

  /** Takes each machine one step further. The install has waited for its own. */
  async round() {
    const sets = await this.admin.list<MachineSet>(MACHINE_SETS);
    const steps = this.isInstalled || sets.length === 0 ? 1 : 4;
    this.isInstalled ||= sets.length > 0;
    if (REAL_CONTROLLER && this.isInstalled)
      this.awaitRealController ??= await startRealController(this.openshift);
    for (let step = 0; step < steps; step++) {
      await this.awaitRealController?.();
      const [machines, nodes] = await Promise.all([
        this.admin.list<Machine>(MACHINES),
        this.admin.list<WorkerNode>(NODES),
      ]);
      const nodeOf = ({ metadata }: Machine) =>
        nodes.find((node) => node.metadata.name === metadata.name);
      for (const machine of machines) await this.advance(machine, nodeOf(machine));
      const present = machines.filter(({ metadata }) => !metadata.deletionTimestamp);
      if (!REAL_CONTROLLER)
        for (const set of sets) await this.sets.keepCount(this.admin, set, present);
      // Kubernetes collects what has lost its owner.
      for (const machine of present) {
        const [owner] = machine.metadata.ownerReferences ?? [];
        if (owner && !sets.some(({ metadata }) => metadata.name === owner.name))
          await this.admin.remove(refOf(machine));
      }
    }
    if (this.isInstalled) await this.autoscaler.round(this.openshift);
  }

  private setStatus(object: Machine | WorkerNode, status: object) {
    return this.admin.patch(refOf(object), { status }, 'status');
  }

  private async advance(machine: Machine, node?: WorkerNode) {
    const { name, deletionTimestamp } = machine.metadata;
    const { vmSize, zone } = machine.spec.providerSpec.value;
    if (deletionTimestamp) return this.remove(machine, node);
    if (!machine.status?.phase) {
      await this.admin.patch(refOf(machine), { metadata: { finalizers: [FINALIZER] } });
      const errorMessage = `failed to create vm ${name}: SkuNotAvailable: ${vmSize}`;
      if (this.refusedSizes.has(vmSize) || this.fateOf(machine) === 'fails')
        return this.setStatus(machine, { phase: 'Failed', errorMessage });
      this.createVm(machine);
      return this.setStatus(machine, { phase: 'Provisioned' });
    }
    if (machine.status.phase === 'Provisioned') {
      if (this.fateOf(machine) === 'never joins') return;
      const labels = {
        'kubernetes.io/os': 'linux',
        'node-role.kubernetes.io/worker': '',
        'node.kubernetes.io/instance-type': vmSize,
        'topology.kubernetes.io/zone': zone ?? '',
      };
      await this.admin.create({ apiVersion: 'v1', kind: 'Node', metadata: { name, labels } });
      return this.setStatus(machine, { phase: 'Running', nodeRef: { kind: 'Node', name } });
    }
    if (!node) return;
    await this.link(machine, node);
    if (node.status?.conditions || this.fateOf(machine) === 'never ready') return;
    this.events.push(`ready ${name}`);
    await this.setStatus(node, { conditions: [{ type: 'Ready', status: 'True' }] });
    const taints = (await this.admin.get<WorkerNode>(refOf(node)))?.spec?.taints ?? [];
    const lasting = taints.filter(({ key }) => !key.startsWith('node.kubernetes.io/'));
    await this.admin.patch(refOf(node), { spec: { taints: lasting } });
  }

  /** Labels are copied, and taints added unless one has the key and effect. Nothing is removed. */
  private async link({ spec }: Machine, node: WorkerNode) {
    const { labels = {} } = spec.metadata ?? {};
    const taints = node.spec?.taints ?? [];
    const added = (spec.taints ?? []).filter(
      ({ key, effect }) => !taints.some((one) => one.key === key && one.effect === effect),
    );
    const isLabelled = Object.entries(labels).every(
      ([key, value]) => node.metadata.labels?.[key] === value,
    );
    if (isLabelled && added.length === 0) return;
    await this.admin.patch(refOf(node), {
      metadata: { labels },
      spec: { taints: [...taints, ...added] },
    });
  }

  private async remove(machine: Machine, node?: WorkerNode) {
    const { name } = machine.metadata;
    const drained = (status: string, message: string) => {
      const condition = {
        type: 'Drained',
        status,
        message,
        lastTransitionTime: new Date().toISOString(),
      };
      return this.setStatus(machine, { phase: 'Deleting', conditions: [condition] });
    };
    if (node && !isTrue(machine, 'Drained')) {
      if (machine.status?.phase !== 'Deleting') this.events.push(`drain ${name}`);
      await this.admin.patch(refOf(node), { spec: { unschedulable: true } });
      const pods = await this.admin.list(PODS, { fieldSelector: `spec.nodeName=${name}` });
      for (const pod of pods.filter(
        ({ metadata }) => metadata.ownerReferences?.[0]?.kind !== 'DaemonSet',
      )) {
        const metadata = { name: pod.metadata.name, namespace: pod.metadata.namespace };
        const body = JSON.stringify({ apiVersion: 'policy/v1', kind: 'Eviction', metadata });
        const { status, text } = await this.openshift.apiserver.api(
          'POST',
          `${pathOf(refOf(pod))}/eviction`,
          body,
        );
        const error = `error when evicting pods/"${metadata.name}" -n "${metadata.namespace}"`;
        if (status === 429)
          return drained('False', `could not drain machine: ${error}: ${JSON.parse(text).message}`);
      }
      return drained('True', 'Drain finished successfully');
    }
    const { azure } = this.openshift;
    for (const id of Object.values(this.idsOf(machine))) if (azure?.get(id)) azure.remove(id);
    if (node) await this.admin.remove(refOf(node));
    await this.admin.patch(refOf(machine), { metadata: { finalizers: null } });
  }

  private idsOf({ metadata: { name }, spec }: Machine) {
    const { resourceGroup } = spec.providerSpec.value as { resourceGroup?: string };
    const providers = `/resourceGroups/${resourceGroup}/providers`;
    return {
      vm: `${providers}/Microsoft.Compute/virtualMachines/${name}`,
      nic: `${providers}/Microsoft.Network/networkInterfaces/${name}-nic`,
      disk: `${providers}/Microsoft.Compute/disks/${name}_OSDisk`,
    };
  }

  /** Its tags are set once. */
  private createVm(machine: Machine) {
    const { azure, infraID } = this.openshift;
    const { location, vmSize, osDisk, tags } = machine.spec.providerSpec.value;
    const { vm, nic } = this.idsOf(machine);
    if (!azure?.get(vm.replace(/\/providers.*/, ''))) return;
    const all = { ...tags, [`kubernetes.io_cluster.${infraID}`]: 'owned' };
    azure.put(nic, { location, tags: all, properties: { ipConfigurations: [] } });
    azure.put(vm, {
      location,
      tags: all,
      properties: {
        hardwareProfile: { vmSize },
        storageProfile: {
          osDisk: { name: `${machine.metadata.name}_OSDisk`, diskSizeGB: osDisk.diskSizeGB },
        },
      },
    });
  }
}

const running = new WeakMap<OpenShift, MachineApi>();

export function machineApiOf(openshift: OpenShift) {
  if (!running.has(openshift)) running.set(openshift, new MachineApi(openshift));
  return running.get(openshift)!;
}

export const machineApi: Controller = (openshift) => machineApiOf(openshift).round();

/** What the ingress, registry and monitoring operators make unless the install has brought it. */
export function workloadOperators(): Controller {
  let isDone = false;
  return async (openshift) => {
    if (isDone) return;
    isDone = true;
    const router = { name: 'default', namespace: 'openshift-ingress-operator' };
    await openshift.seed([
      {
        apiVersion: 'operator.openshift.io/v1',
        kind: 'IngressController',
        metadata: router,
        spec: {},
      },
      {
        apiVersion: 'imageregistry.operator.openshift.io/v1',
        kind: 'Config',
        metadata: { name: 'cluster' },
        spec: {},
      },
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'openshift-monitoring' } },
    ]);
  };
}
