import { parse } from 'yaml';
import type { TerraformJson } from '../stack-output';
import { framed, type Topology } from './model';

interface MachineSpec {
  readonly providerSpec: {
    value: { zone: string; profile: string; primaryNetworkInterface: { subnet: string } };
  };
}

interface Manifest {
  readonly metadata: { readonly name: string };
  readonly spec: MachineSpec & { replicas?: number; template?: { spec: MachineSpec } };
}

/** The IBM Cloud Machines and MachineSets among a stack's outputs. */
export function machinesTopology(json: TerraformJson): Topology {
  const machines = Object.values(json.output?.manifests?.value ?? {}).map((text) => {
    const { metadata, spec } = parse(String(text)) as Manifest;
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
    links: [],
    workers: Object.fromEntries(sets.map(({ name, replicas }) => [name, String(replicas)])),
    open: [],
  };
}
