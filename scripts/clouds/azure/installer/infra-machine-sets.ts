import type { ManifestSources } from '../../../../constructs/azure/step-inputs';
import { INFRA_ROLE } from '../../../openshift/infra-workloads';
import type { Size } from '../doctor/sizes';
import type { MachineSet, ProviderSpec } from './machine-sets';

const LABEL = 'machine.openshift.io/cluster-api';

type Infra = NonNullable<ManifestSources['infra']>;

const zoneOf = (set: MachineSet): string => set.spec.template.spec.providerSpec.value.zone ?? '';

function zonesFor(workers: readonly MachineSet[], infra: Infra, size?: Size): readonly string[] {
  if (infra.zones?.length) return infra.zones;
  const inherited = [...new Set(workers.map(zoneOf))];
  if (!size) return inherited;
  const offered = size.zones.filter((zone) => !size.closedZones.includes(zone));
  const shared = inherited.filter((zone) => offered.includes(zone));
  return [shared, offered].find((zones) => zones.length > 0) ?? [''];
}

/** Does without the speed that the workers have and this size lacks. Protections always stay. */
function fitTo({ capabilities }: Size, value: ProviderSpec): void {
  if (capabilities.AcceleratedNetworkingEnabled !== 'True') delete value.acceleratedNetworking;
  if (capabilities.PremiumIO === 'True') return;
  for (const { managedDisk } of [value.osDisk, ...(value.dataDisks ?? [])]) {
    if (managedDisk?.storageAccountType === 'Premium_LRS') {
      managedDisk.storageAccountType = 'StandardSSD_LRS';
    }
  }
}

/**
 * A MachineSet for each zone, like the workers' but for its role, size and taint.
 * @param size what Azure says of `infra.type`, if there is one
 */
export function infraMachineSets(
  workers: readonly MachineSet[],
  infra: Infra,
  infraID: string,
  size?: Size,
): MachineSet[] {
  const zones = zonesFor(workers, infra, size);
  return zones.map((zone, index) => {
    const model = workers.find((set) => zoneOf(set) === zone) ?? workers[0];
    const set = structuredClone(model as MachineSet);
    const { template, selector } = set.spec;
    const { value } = template.spec.providerSpec;
    const name = `${infraID}-infra-${value.location}${zone}`;
    const role = { [`${LABEL}-machine-role`]: 'infra', [`${LABEL}-machine-type`]: 'infra' };
    const member = { [`${LABEL}-machineset`]: name };

    set.metadata = { ...set.metadata, name, labels: { ...set.metadata.labels, ...role } };
    set.spec.replicas = Math.floor((infra.replicas + zones.length - 1 - index) / zones.length);
    selector.matchLabels = { ...selector.matchLabels, ...member };
    template.metadata.labels = { ...template.metadata.labels, ...role, ...member };
    template.spec.metadata = { labels: { [INFRA_ROLE]: '' } };
    template.spec.taints = [{ key: INFRA_ROLE, effect: 'NoSchedule' }];
    value.zone = zone;
    value.vmSize = infra.type || value.vmSize;
    value.osDisk.diskSizeGB = infra.diskSizeGB || value.osDisk.diskSizeGB;
    if (size) fitTo(size, value);
    return set;
  });
}
