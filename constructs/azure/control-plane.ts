import { AvailabilitySet } from '@cdktf/provider-azurerm/lib/availability-set';
import { DataAzurermStorageContainer } from '@cdktf/provider-azurerm/lib/data-azurerm-storage-container';
import type { ITerraformDependable } from 'cdktf';
import type { Construct } from 'constructs';
import { MASTERS } from '../../config/azure-upi/names';
import { hcl, localValue, quoted, type Expression } from '../core/expression';
import { recordIn, type InstallStorage } from './install-storage';
import { Master, type MasterProps } from './master';

export interface ControlPlaneProps extends Pick<
  MasterProps,
  'destination' | 'machine' | 'attachment' | 'sweep' | 'bootstrap'
> {
  readonly storage: InstallStorage;
  /** The step that writes the `InstallRecord`. */
  readonly ignition: ITerraformDependable;
  /** Empty leaves the choice to the installer. */
  readonly zones: readonly string[];
  /** The masters that may be created although bootstrap has completed. */
  readonly rebuild: readonly string[];
  /** Those of the masters that exist. A rebuilt one gets the size of its peers. */
  readonly sizes: Expression;
  /** Replaces the install's ignition file unless it is empty. */
  readonly rebuildIgnition: Expression;
}

/** Adds `master_0` to `master_2`. */
export function addMasters(scope: Construct, props: ControlPlaneProps): Master[] {
  const { destination, storage, zones } = props;
  const written = new DataAzurermStorageContainer(scope, 'record', {
    name: storage.container.name,
    storageAccountId: storage.account.id,
    dependsOn: [props.ignition],
  });
  const record = localValue(scope, 'install_record', hcl`try(${recordIn(written)}, null)`);

  // Only the installer finds out whether the region has zones. An unused set costs nothing.
  const set =
    zones.length > 0
      ? undefined
      : new AvailabilitySet(scope, 'masters', {
          ...destination.placement,
          name: `${destination.cluster.infraID}-masters`,
          // The most that every region has.
          platformFaultDomainCount: 2,
        });

  const { machine, sizes } = props;
  const wanted = quoted(machine.size);
  const rebuiltSize = String(
    hcl`contains(${sizes}, ${wanted}) ? ${wanted} : try(${sizes}[0], ${wanted})`,
  );

  // The provider takes no empty value, even for a machine that exists.
  const ignition = hcl`coalesce(${props.rebuildIgnition}, ${record}.masterIgnition, "lost")`;

  return MASTERS.map(
    (name, position) =>
      new Master(scope, name.replace('-', '_'), {
        ...props,
        name,
        record,
        machine: props.rebuild.includes(name) ? { ...machine, size: rebuiltSize } : machine,
        isRebuilt: props.rebuild.includes(name),
        ignition,
        isBootstrapped: storage.isBootstrapped,
        placement: set
          ? { position, availabilitySetId: set.id }
          : { zone: zones[position % zones.length] as string },
      }),
  );
}
