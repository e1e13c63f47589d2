import { ibmMachines } from '../config/pre-install/ibm/machines';
import type { IbmConfig } from '../config/pre-install/ibm/pools';
import { framed, type Topology } from '../constructs/core/topology';

interface MachineSpec {
  readonly providerSpec: {
    value: { zone: string; profile: string; primaryNetworkInterface: { subnet: string } };
  };
}

interface Manifest {
  readonly metadata: { readonly name: string };
  readonly spec: MachineSpec & { replicas?: number; template?: { spec: MachineSpec } };
}

/** The picture of the IBM Cloud Machines and MachineSets of a pre-install stack. */
export function machinesTopology(config: IbmConfig): Topology {
  const manifests = Object.values(ibmMachines(config)).flat() as Manifest[];
  const machines = manifests.map(({ metadata, spec }) => {
    const { value } = (spec.template?.spec ?? spec).providerSpec;
    return { ...value, name: metadata.name, replicas: spec.replicas };
  });
  const sets = machines.filter(({ replicas }) => replicas !== undefined);
  return {
    boxes: framed(
      machines,
      ({ zone }) => zone,
      (inZone) =>
        framed(
          inZone,
          (machine) => machine.primaryNetworkInterface.subnet,
          (inSubnet) =>
            inSubnet.map(({ name, replicas = 1, profile }) => ({
              label: `${name}: ${replicas} × ${profile}`,
            })),
        ),
    ),
    workers: Object.fromEntries(sets.map(({ name, replicas }) => [name, String(replicas)])),
  };
}
