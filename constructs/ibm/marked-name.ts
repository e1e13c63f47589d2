import type { ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import type { IsVpc } from '../../.gen/providers/ibm/is-vpc';
import type { ResourceInstance } from '../../.gen/providers/ibm/resource-instance';
import { hcl, localValue, type Expression } from '../core/expression';
import { repairedWhen } from '../core/observation';
import { Step } from '../core/step';
import { markedNamePrefix } from './names';
import type { MarkedKind } from './step-inputs';
import { ibmSteps } from './steps';

export interface MarkedNameProps {
  /** With one instance. */
  readonly resource: IsVpc | ResourceInstance;
  readonly kind: MarkedKind;
  readonly region: string;
  readonly stateId: string;
}

/**
 * Puts the state's mark into the request that creates a VPC or a COS instance, in which only the
 * name has room for one. A step then moves the mark to a tag, and gives the resource its own name.
 */
export class MarkedName extends Construct {
  readonly done: ITerraformDependable;
  /** Whether this plan creates the resource. */
  readonly isNew: Expression;

  constructor(scope: Construct, id: string, { resource, ...props }: MarkedNameProps) {
    super(scope, id);
    const name = resource.nameInput ?? '';
    const ofThisPlan = hcl`substr(sha1(plantimestamp()), 0, 8)`;
    const marked = localValue(this, 'marked', `${markedNamePrefix(props.stateId)}${ofThisPlan}`);
    const { ignoreChanges = [] } = resource.lifecycle ?? {};
    resource.name = String(marked);
    resource.lifecycle = { ...resource.lifecycle, ignoreChanges: [...ignoreChanges, 'name'] };

    const live = hcl`${resource}[0]`;
    const wanted = localValue(this, 'wanted', name);
    this.isNew = hcl`${live}.name == ${marked}`;
    this.done = new Step(this, 'given', {
      step: ibmSteps['give-name'],
      isObserved: true,
      input: { ...props, name, id: hcl`${live}.id`, crn: hcl`${live}.crn` },
      triggers: { name: repairedWhen(hcl`${live}.name != ${wanted}`, wanted) },
    });
  }
}
