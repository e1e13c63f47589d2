import type { Construct } from 'constructs';
import { fields } from '../../config/ibm-roks/fields';
import { hcl } from '../core/expression';
import { repairedWhen } from '../core/observation';
import { RecordedValue } from '../core/pin';
import type { AddonSpec } from './addons';
import type { RunningCluster } from './running-cluster';

/**
 * Notes each add-on's parameters just before it is installed, and again for as long as it is not.
 * A plan fails if they differ from that note, or from those that IBM Cloud reports.
 */
export function recordParameters(
  scope: Construct,
  id: string,
  cluster: RunningCluster,
  addons: readonly AddonSpec[],
): RecordedValue {
  const installed = cluster.seen('addons');
  const record = new RecordedValue(scope, id, {
    forEach: Object.fromEntries(addons.map(({ name, parameters }) => [name, parameters])),
    value: hcl`jsonencode(each.value)`,
    lifetime: repairedWhen(hcl`!contains(keys(${installed}), each.key)`, cluster.target.clusterId),
  });
  const reported = hcl`try(${installed}[each.key].parameters, {})`;
  const agrees = hcl`alltrue([for key, value in each.value : lookup(${reported}, key, sha256(value)) == sha256(value)])`;
  record.refuseChange({
    accepts: (sent) => hcl`${sent} == jsonencode(each.value) && ${agrees}`,
    complaint: () =>
      `addons[${hcl`each.key`}].parameters cannot change: it was installed with others.`,
    remedy: fields['addons[].parameters'].remedy,
  });
  return record;
}
