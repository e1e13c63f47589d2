import { TerraformStack, type TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import { fields } from '../../config/ibm-roks/fields';
import { condition, hcl, localValue, quoted, type Expression } from '../core/expression';
import { Observation } from '../core/observation';
import { TerraformData } from '../core/terraform-data';
import { ibmReads } from './reads';
import type { MarkedKind } from './step-inputs';

export interface UnrecordedProps {
  readonly stateId: string;
  readonly name: string;
  readonly region: string;
  readonly resourceGroupId: string;
  /** What the file creates beside the cluster. */
  readonly kinds: readonly MarkedKind[];
  readonly deletionProtection: boolean;
}

const NOUNS: Record<MarkedKind, string> = { vpc: 'the VPC', storage: 'the COS instance' };

/** Fails a plan that would create again what a killed deploy made, and the state does not hold. */
export class Unrecorded extends Construct {
  /** All that is created waits for this, so that the read never sees the work of the same deploy. */
  readonly checked: TerraformData;
  /** The ID of the account in which it looked. */
  readonly account: Expression;
  private readonly seen: (part: 'clusters' | 'parts') => Expression;

  constructor(
    scope: Construct,
    id: string,
    private readonly props: UnrecordedProps,
  ) {
    super(scope, id);
    const { stateId, name, region, kinds } = props;
    const live = new Observation(this, 'live', {
      read: ibmReads.made,
      input: { stateId, name, region, kinds: [...kinds] },
    });
    this.seen = (part) => live.seen(part);
    this.account = live.seen('account');

    const wanted = localValue(this, 'wanted', { name, region });
    const made = {
      name: hcl`${this.seen('clusters')}[*].name`,
      region: hcl`concat(${this.seen('clusters')}[*].region, ${this.seen('parts')}[*].region)`,
    };
    const precondition = (['name', 'region'] as const).map((field) => {
      const value = hcl`${wanted}[${quoted(field)}]`;
      const others = hcl`setsubtract(${made[field]}, [${value}])`;
      return condition(
        hcl`length(${others}) == 0`,
        `${field} cannot change from ${hcl`join(", ", ${others})`} to ${value}: a deploy of this state has already used it. ${fields[field].remedy}`,
      );
    });
    this.checked = new TerraformData(this, 'identity', { lifecycle: { precondition } });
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
   * IBM Cloud refuses a second cluster of the same name too, but cannot point to `recover`.
   * A cluster in the state has a patch level in its version, unless this plan upgrades it or,
   * without protection, replaces it.
   */
  refuseSecondCluster(cluster: TerraformResource): TerraformData {
    const isNew = hcl`anytrue([for one in ${this.seen('clusters')} : one.kubeVersion == ${cluster}.kube_version])`;
    return this.refuse('cluster', 'the cluster', hcl`${this.props.deletionProtection} && ${isNew}`);
  }

  private refuse(id: string, noun: string, isSecond: Expression): TerraformData {
    const message = `A deploy that broke off created ${noun}, and the state does not hold it as finished. Run the command recover ${TerraformStack.of(this).node.id}, and deploy again.`;
    return new TerraformData(this, id, {
      lifecycle: { precondition: [condition(hcl`!(${isSecond})`, message)] },
    });
  }
}
