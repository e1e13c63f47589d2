import { stringify, type ScalarTag } from 'yaml';
import { ibmMachines } from './ibm/machines';
import type { PreInstallConfig } from './schema';

/** Matches the path of every manifest that `manifestFiles` can give. */
export const MANIFEST_PATH =
  /^openshift\/99_openshift-cluster-api_(master-machines|worker-machineset)-\d+\.yaml$/;

// Go reads these as numbers, though YAML 1.1 has no 0X1F or 0o14.
const GO_NUMBER: ScalarTag = {
  tag: 'tag:yaml.org,2002:int',
  default: true,
  test: /^[-+]?0[box][\da-f_]+$/i,
  resolve: Number,
};

// Kubernetes reads YAML 1.1, in which a name such as "on" needs quotes.
const AS_THE_INSTALLER = {
  version: '1.1',
  compat: [GO_NUMBER] as ScalarTag[],
  sortMapEntries: true,
  indentSeq: false,
  lineWidth: 0,
  aliasDuplicateObjects: false,
} as const;

function numbered(name: string, manifests: readonly object[]): [string, string][] {
  const digits = String(manifests.length).length;
  return manifests.map((manifest, index) => [
    `openshift/99_openshift-cluster-api_${name}-${String(index).padStart(digits, '0')}.yaml`,
    stringify(manifest, AS_THE_INSTALLER),
  ]);
}

/** The Machine manifests as YAML, by their paths in the installer's folder. */
export function manifestFiles(config: PreInstallConfig): Record<string, string> {
  if (config.platform !== 'ibmcloud') return {};
  const { machines, machineSets } = ibmMachines(config);
  return Object.fromEntries([
    ...numbered('master-machines', machines),
    ...numbered('worker-machineset', machineSets),
  ]);
}
