import { LocalBackend, TerraformBackend, TerraformStack, type ITerraformDependable } from 'cdktf';
import type { Construct } from 'constructs';
import { StackDeclarations } from '../core/declarations';
import { hcl, localValue } from '../core/expression';
import { Pause } from './pause';

/** Terraform saves a remote state only as a resource finishes, and 20 seconds after the last save. */
const LONGER_THAN_A_SAVE = '21s';

function hasRemoteState(scope: Construct): boolean {
  const { backend } = StackDeclarations.of(scope);
  if (backend) return backend.type !== 'local';
  return TerraformStack.of(scope).node.children.some(
    (one) => TerraformBackend.isBackend(one) && !(one instanceof LocalBackend),
  );
}

/**
 * What to wait for before a change that only the state will tell of. Otherwise a kill could lose
 * its record, and taking the edit back would leave the change in the cloud.
 *
 * @param change there is a pause whenever this changes, unless it is empty
 * @param records what must be in the saved state. A step that is about to run again has left it.
 */
export function onceSaved(
  scope: Construct,
  id: string,
  change: readonly unknown[],
  records: readonly ITerraformDependable[] = [],
): ITerraformDependable[] {
  if (change.length === 0 || !hasRemoteState(scope)) return [...records];
  const pause = new Pause(scope, id, {
    createDuration: LONGER_THAN_A_SAVE,
    triggers: { change: String(hcl`sha1(jsonencode(${localValue(scope, `${id}_of`, change)}))`) },
    dependsOn: [...records],
  });
  return [...records, pause];
}
