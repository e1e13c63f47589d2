import type { ITerraformDependable, TerraformResource } from 'cdktf';
import type { Construct } from 'constructs';
import { hcl, localValue, quoted, type Expression } from '../core/expression';
import { RecordedValue } from '../core/pin';
import type { TerraformData } from '../core/terraform-data';
import { foreignMarkMessage } from './foreign';

export interface OwnershipProps {
  readonly infraID: string;
  /** Its ID is what this state marks its resources with. */
  readonly mark: TerraformData;
  /** Known when planning, unlike the ID of a mark that is yet to be drawn. */
  readonly lacksMark: Expression;
  /** The marks that the cluster has in Azure. */
  readonly seen: Expression;
  /** Exists once the preflight has passed. Before that, the state holds nothing to destroy. */
  readonly passed: TerraformData;
}

/** Stops a deploy and a destroy if the cluster's names have passed to another state. */
export function refuseForeignMark(scope: Construct, props: OwnershipProps): void {
  const { infraID, mark, lacksMark, seen, passed } = props;
  const foreign = hcl`setsubtract(${seen}, [${lacksMark} ? "" : ${mark}.id])`;
  const theirs = String(hcl`try(sort(${foreign})[0], "")`);
  const refusal = localValue(
    scope,
    'mark_refusal',
    foreignMarkMessage(infraID, theirs, mark.address),
  );
  // An ID is unknown until its resource exists, which puts the check off. Unlike a condition, a
  // failed conversion stops a destroy too.
  const isFine = hcl`${passed}.id == "" || length(${foreign}) == 0`;
  localValue(scope, 'mark_check', hcl`tobool(${isFine} ? ${quoted('true')} : ${refusal})`);
}

/** Making one of these anew would first delete, from a running cluster, all that refers to it. */
const FOUNDATIONS = [
  'storage_account',
  'storage_container',
  'user_assigned_identity',
  'virtual_network',
  'subnet',
  'network_security_group',
  'public_ip',
  'lb',
].map((type) => `azurerm_${type}`);

export interface PresenceProps {
  /** Unknown in a plan that creates the group. */
  readonly groupId: string;
  readonly parts: readonly TerraformResource[];
  /** From when these exist, there is a cluster to lose. */
  readonly masters: readonly ITerraformDependable[];
  readonly deletionProtection: boolean;
}

/**
 * Under protection, fails a plan that would make anew what the state had. It goes by the plan
 * itself, so it also holds when Azure fails to report a resource just once.
 *
 * @returns whether the cluster is first recorded by this deploy, known when planning
 */
export function refuseRebuild(scope: Construct, props: PresenceProps): Expression {
  const now = hcl`plantimestamp()`;
  const ids = props.parts
    .filter(({ terraformResourceType }) => FOUNDATIONS.includes(terraformResourceType))
    .map((part) => part.getStringAttribute('id'));
  const built = new RecordedValue(scope, 'built', {
    value: now,
    lifetime: [props.groupId, ...ids],
    after: props.masters,
  });
  const first = new RecordedValue(scope, 'first_built', { value: now, after: [built] });
  if (props.deletionProtection) {
    first.refuseChange({
      accepts: (recorded) => hcl`${recorded} == ${now} || ${built.recorded} != ${now}`,
      complaint: () =>
        "The cluster's group, or its storage, network, load balancer or identity, reads as missing or would be replaced.",
      remedy:
        'If it is there, undo what was changed on it, check the credentials and plan again without -replace. If it was deleted, restore it: a new storage account would lack the kubeconfig. Only if that fails, set deletionProtection: false for the one deploy that makes it anew.',
    });
  }
  return hcl`${first.recorded} == ${now}`;
}
