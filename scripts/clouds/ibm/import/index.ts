import { parseVersion } from '../../../../config/ibm-roks/version';
import type { SourceNode } from '../../../../config/source/tree';
import type { Imported } from '../../../import/cluster-text';
import { variablesOf } from '../../../import/tfvars';
import { toFields } from './convert';
import { differences } from './differences';
import { leftBehind } from './left-behind';
import { withModuleDefaults } from './module-defaults';
import { describeRunning } from './running';
import { OldState } from './state';
import { findDeployment } from './state-resources';
import { roksVariables, type Variables } from './variables';

type Converted = Omit<Imported, 'kind'>;

/** From the variables of terraform-ibm-base-ocp-vpc. */
export function importRoks(root: SourceNode, stateFile?: string): Imported {
  const { variables, notes: unknown } = variablesOf(root, roksVariables);
  const { fields, notes } = stateFile ? adopting(variables, stateFile) : creating(variables);
  return { kind: 'ibm-roks', fields, notes: [...notes, ...leftBehind(variables), ...unknown] };
}

function creating(given: Variables): Converted {
  const { variables, notes } = withModuleDefaults(given);
  if (!variables.resource_group_id) {
    notes.push("Without `resourceGroupId`, the cluster goes into the account's default group.");
  }
  const intro = 'This file creates a new cluster. To take over a running one, import with --state.';
  return { fields: toFields(variables), notes: [intro, ...notes] };
}

function adopting(given: Variables, stateFile: string): Converted {
  const deployment = findDeployment(OldState.read(stateFile), given.cluster_name);
  const { variables, adopt, notes } = describeRunning(deployment, given);
  const fields = toFields(variables);
  const wanted = toFields({
    ...given,
    ocp_version: parseVersion(given.ocp_version ?? '') && given.ocp_version,
    worker_pools: given.worker_pools?.map((pool) =>
      pool.pool_name === 'default' ? { ...pool, entitlement: given.ocp_entitlement } : pool,
    ),
  });
  const module = deployment.module.slice(0, -1) || 'the root module';
  const intro = `This file takes over the running cluster of ${module}. After the first deploy, remove \`adopt\` and never apply or destroy the old configuration while its state holds the cluster.`;
  return { fields: { ...fields, adopt }, notes: [intro, ...notes, ...differences(wanted, fields)] };
}
