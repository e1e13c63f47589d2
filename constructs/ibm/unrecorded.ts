import { TerraformStack } from 'cdktf';
import { Construct } from 'constructs';
import { fields } from '../../config/ibm-roks/fields';
import {
  condition,
  hcl,
  localValue,
  quoted,
  stopUnless,
  type Condition,
  type Expression,
} from '../core/expression';
import { Observation } from '../core/observation';
import type { RecordedValue } from '../core/pin';
import { TerraformData } from '../core/terraform-data';
import type { ClusterResource } from './cluster-resource';
import { ibmReads, type FileNames } from './reads';
import type { MarkedKind } from './step-inputs';

export interface UnrecordedProps {
  /** The time of the first plan. Its ID is the state's. */
  readonly began: RecordedValue;
  readonly names: FileNames;
  readonly region: string;
  readonly resourceGroupId: string;
  readonly deletionProtection: boolean;
}

const NOUNS: Record<MarkedKind, string> = { vpc: 'the VPC', storage: 'the COS instance' };

/** Fails a plan that would create again what the cloud has, and the state has missed or lost. */
export class Unrecorded extends Construct {
  /** All that is created waits for this, so that the read never sees the work of the same deploy. */
  readonly checked: TerraformData;
  /** The ID of the account in which it looked. */
  readonly account: Expression;
  private readonly seen: (part: 'clusters' | 'living' | 'parts') => Expression;

  constructor(
    scope: Construct,
    id: string,
    private readonly props: UnrecordedProps,
  ) {
    super(scope, id);
    const { began, names, region } = props;
    // The ID of a new state is unknown, and would put the read off until the apply.
    const stateId = hcl`${began.recorded} == plantimestamp() ? "" : ${began}.id`;
    const live = new Observation(this, 'live', {
      read: ibmReads.made,
      input: { ...names, region, stateId, stack: TerraformStack.of(this).node.id },
    });
    this.seen = (part) => live.seen(part);
    this.account = live.seen('account');

    const wanted = localValue(this, 'wanted', { name: names.name, region });
    const made = {
      name: hcl`${this.seen('clusters')}[*].name`,
      region: hcl`concat(${this.seen('clusters')}[*].region, ${this.seen('parts')}[*].region)`,
    };
    const precondition = (['name', 'region'] as const).map((field) => {
      const value = hcl`${wanted}[${quoted(field)}]`;
      const others = hcl`setsubtract(${made[field]}, [${value}])`;
      return condition(
        hcl`length(${others}) == 0`,
        `${field} cannot change from ${hcl`join(", ", ${others})`} to ${value}: a deploy of this state has already used it. ${fields[field].remedy} If this file took the name of a renamed one, leave the state to that one, and give this file a backend of its own.`,
      );
    });
    const refusal = live.seen('refusal');
    precondition.push(condition(hcl`${refusal} == ""`, String(refusal)));
    this.checked = new TerraformData(this, 'identity', { lifecycle: { precondition } });
    // For a destroy. It refers to the checks so that any other plan shows only their clearer error.
    const isAllowed = hcl`${this.checked}.input == null && ${refusal} == ""`;
    stopUnless(this.checked, 'check', isAllowed, `\${${refusal.code}}`);
  }

  /** Whether IBM Cloud itself lists the cluster, whatever the provider or the state makes of it. */
  get isLiving(): Expression {
    return hcl`(length(${this.seen('living')}) > 0)`;
  }

  /** Whether IBM Cloud has no cluster of this state, or is still building it. */
  get lacksBuiltCluster(): Expression {
    return hcl`alltrue(${this.seen('clusters')}[*].isBeingBuilt)`;
  }

  /** Without protection, an edit of the resource group replaces the part, which is no second one. */
  refuseSecondPart(kind: MarkedKind, isNew: Expression): void {
    const { deletionProtection, resourceGroupId } = this.props;
    const inGroup = deletionProtection
      ? true
      : hcl`one.resourceGroupId == ${localValue(this, `${kind}_group`, resourceGroupId)}`;
    const isMade = hcl`anytrue([for one in ${this.seen('parts')} : one.kind == ${quoted(kind)} && ${inGroup}])`;
    this.refuse(kind, NOUNS[kind], hcl`${isMade} && ${isNew}`);
  }

  /**
   * Refuses to create a cluster that lives, or to replace it for anything but an edit of the file.
   *
   * @param isUnfinished whether no deploy has got past the cluster that this plan leads to
   */
  refuseSecondCluster(cluster: ClusterResource, isUnfinished: Expression): TerraformData {
    // A cluster in the state has a patch level in its version, unless this plan upgrades it.
    const planned = hcl`${cluster}.kube_version`;
    const isNew = cluster.followsVersion
      ? hcl`one.kube_version == ${planned}`
      : hcl`length(split(".", ${planned})) == 2`;
    const edited = localValue(this, 'rebuilding', cluster.rebuildingValues);
    const isUnedited = hcl`alltrue([for name, value in ${edited} : one[name] == value])`;
    const isSecond = hcl`anytrue([for one in ${this.seen('living')} : ${isNew} && ${isUnedited}])`;
    if (!cluster.followsVersion || this.props.deletionProtection)
      return this.refuse('cluster', 'the cluster', isSecond);

    // With another version, an upgrade looks just like the replacement of a tainted cluster.
    const left = hcl`[for one in ${this.seen('living')} : trimsuffix(one.kube_version, "_openshift") if !(${isNew}) && length(split(".", ${planned})) == 2 && ${isUnedited}]`;
    const keepsVersion = condition(
      hcl`!(${isUnfinished} && length(${this.seen('clusters')}) > 0 && length(${left}) > 0)`,
      `openshiftVersion cannot change from ${hcl`join("", ${left})`} until the cluster's first deploy has finished. Restore it, deploy, and then raise it.`,
    );
    return this.refuse('cluster', 'the cluster', isSecond, keepsVersion);
  }

  private refuse(
    id: string,
    noun: string,
    isSecond: Expression,
    ...more: Condition[]
  ): TerraformData {
    const message = `A deploy that broke off created ${noun}, and the state does not hold it as finished. Run the command recover ${TerraformStack.of(this).node.id}, and deploy again.`;
    return new TerraformData(this, id, {
      lifecycle: { precondition: [condition(hcl`!(${isSecond})`, message), ...more] },
    });
  }
}
