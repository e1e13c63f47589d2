import { isSame } from '../../../../config/azure-upi/names';
import type { WantedPools } from '../../../../config/azure-upi/wanted-pools';
import { INFRA, WORKER } from '../../../../config/azure-upi/worker-pools';
import { INFRA_ROLE } from '../../../openshift/infra-workloads';
import type { Size } from '../doctor/sizes';
import { marked } from './marks';
import {
  POOL_LABEL,
  providerOf,
  SET_LABEL,
  type MachineSet,
  type ProviderSpec,
  type Template,
} from './objects';

const LABEL = 'machine.openshift.io/cluster-api';

/** What only a new machine can have. */
export interface Hardware {
  readonly type: string;
  readonly diskSizeGB: number;
  readonly diskType: string;
  readonly spot: boolean;
  readonly subnet: string;
}

export function hardwareOf(template: Template): Hardware {
  const { vmSize, osDisk, spotVMOptions, subnet } = providerOf(template);
  return {
    type: vmSize,
    diskSizeGB: osDisk.diskSizeGB,
    diskType: osDisk.managedDisk?.storageAccountType ?? '',
    spot: Boolean(spotVMOptions),
    subnet,
  };
}

export function setName({ infraID, region }: WantedPools, pool: string, zone: string): string {
  return `${infraID}-${pool}-${region}${zone}`;
}

/**
 * A pool's MachineSet for a zone, without machines. Image, identity, network and protections are
 * the model's, since they depend on the release that installed the cluster.
 */
export function newMachineSet(
  model: MachineSet,
  wanted: WantedPools,
  pool: string,
  zone: string,
): MachineSet {
  const name = setName(wanted, pool, zone);
  const role = pool === INFRA ? INFRA : WORKER;
  const ofCluster = { [`${LABEL}-cluster`]: wanted.infraID };
  const labels = { ...ofCluster, [`${LABEL}-machine-role`]: role, [`${LABEL}-machine-type`]: role };

  const unmarked = marked(model.spec.template, { labels: {}, taints: [], tags: {} });
  const { spotVMOptions, availabilitySet, ...value } = providerOf(unmarked);
  // A reservation is for the workers' size.
  if (pool !== WORKER) delete value.capacityReservationGroupID;
  const ofRole =
    role === INFRA
      ? {
          metadata: { labels: { [INFRA_ROLE]: '' } },
          taints: [{ key: INFRA_ROLE, effect: 'NoSchedule' }],
        }
      : { metadata: {} };
  return {
    apiVersion: model.apiVersion,
    kind: model.kind,
    metadata: { name, namespace: model.metadata.namespace, labels },
    spec: {
      replicas: 0,
      selector: { matchLabels: { ...ofCluster, [SET_LABEL]: name } },
      template: {
        metadata: { labels: { ...labels, [SET_LABEL]: name } },
        spec: { lifecycleHooks: {}, ...ofRole, providerSpec: { value: { ...value, zone } } },
      },
    },
  };
}

export function owned(set: MachineSet, pool: string): MachineSet {
  const labels = { ...set.metadata.labels, [POOL_LABEL]: pool };
  return { ...set, metadata: { ...set.metadata, labels } };
}

/** Takes the speed that a size has, and does without what it lacks. Protections always stay. */
function fitTo({ capabilities }: Size, value: ProviderSpec, allowsAcceleration: boolean): void {
  const isAccelerated = allowsAcceleration && capabilities.AcceleratedNetworkingEnabled === 'True';
  value.acceleratedNetworking = isAccelerated || undefined;
  if (capabilities.PremiumIO === 'True') return;
  for (const { managedDisk } of value.dataDisks ?? []) {
    if (managedDisk?.storageAccountType === 'Premium_LRS') {
      managedDisk.storageAccountType = 'StandardSSD_LRS';
    }
  }
}

/** @param size what Azure says of `hardware.type` */
export function withHardware(
  template: Template,
  hardware: Partial<Hardware>,
  size: Size | undefined,
  { allowsAcceleration }: WantedPools,
): Template {
  const copy = structuredClone(template);
  const value = providerOf(copy);
  const before = hardwareOf(template);
  const { type, diskSizeGB, diskType, spot, subnet } = { ...before, ...hardware };
  if (!isSame(type, before.type)) {
    value.vmSize = type;
    if (size) fitTo(size, value, allowsAcceleration);
  }
  const managedDisk = { ...value.osDisk.managedDisk, storageAccountType: diskType };
  value.osDisk = { ...value.osDisk, diskSizeGB, managedDisk };
  // Without a highest price, a spot VM is never taken back because of its price.
  if (spot !== before.spot) value.spotVMOptions = spot ? {} : undefined;
  value.subnet = subnet;
  return copy;
}
