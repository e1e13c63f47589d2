import type { ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import { IamAuthorizationPolicy } from '../../.gen/providers/ibm/iam-authorization-policy';
import { Step } from '../core/step';
import { addressOf } from '../core/expressions';

export const KUBERNETES_SERVICE = 'containers-kubernetes';

/** Gives IAM time to spread new policies, whose IDs `policies` holds. */
export function awaitAuthorization(scope: Construct, policies: string): ITerraformDependable {
  return new Step(scope, 'spread', {
    run: 'ibm/await-authorization',
    input: {},
    triggers: policies,
  });
}

export interface KmsAuthorizationProps {
  readonly service: 'kms' | 'hs-crypto';
  /** Key instances in the cluster's account. Empty keeps protecting earlier authorizations. */
  readonly instanceIds: readonly string[];
  readonly deletionProtection: boolean;
}

/** Lets the Kubernetes service use root keys, and pass that right on for boot volumes. */
export class KmsAuthorization extends Construct {
  readonly done: readonly ITerraformDependable[];

  constructor(scope: Construct, id: string, props: KmsAuthorizationProps) {
    super(scope, id);
    const policies = new IamAuthorizationPolicy(this, 'authorizations', {
      sourceServiceName: KUBERNETES_SERVICE,
      targetServiceName: props.service,
      targetResourceInstanceId: '${each.value}',
      roles: ['Reader', 'Authorization Delegator'],
      // Without it the cluster loses its secrets and its boot volumes.
      lifecycle: { preventDestroy: props.deletionProtection },
    });
    policies.addOverride('for_each', Object.fromEntries(props.instanceIds.map((i) => [i, i])));
    const ids = `\${values(${addressOf(policies)})[*].id}`;
    this.done = props.instanceIds.length > 0 ? [awaitAuthorization(this, ids)] : [];
  }
}
