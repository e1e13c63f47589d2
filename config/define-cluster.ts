import { stringify } from 'yaml';
import type { z } from 'zod';
import type { azureUpiSchema } from './azure-upi/schema';
import type { backendSchema } from './backend';
import { checkCluster, type Cluster } from './cluster-file';
import type { schema as ibmRoksSchema } from './ibm-roks/schema';
import type { preInstallSchema } from './pre-install/schema';
import { parseYaml } from './source/yaml-file';

/** What a cluster file holds. */
export type ClusterDefinition = { backend?: z.input<typeof backendSchema> } & (
  | ({ kind: 'ibm-roks' } & z.input<typeof ibmRoksSchema>)
  | ({ kind: 'azure-upi' } & z.input<typeof azureUpiSchema>)
  | ({ kind: 'pre-install' } & z.input<typeof preInstallSchema>)
);

/** Checks a cluster that is written in TypeScript, as if it were `<stack>.yaml` in the project. */
export function defineCluster<Name extends ClusterDefinition['kind']>(
  stack: string,
  definition: ClusterDefinition & { kind: Name },
): Extract<Cluster, { kind: Name }> {
  const root = parseYaml(`${stack}.yaml`, stringify(definition));
  return checkCluster(root) as Extract<Cluster, { kind: Name }>;
}
